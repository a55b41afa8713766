"""The download worker: keeps trying for the files that could not be fetched at once."""

import asyncio

import msgspec

from flowai.base.clock import now_ms
from flowai.base.database import in_thread
from flowai.engine.limits import MINUTE_MS
from flowai.flows.catalog import Catalog
from flowai.gateways.gateway import Remedy, SendFailed
from flowai.gateways.graph import GraphClient
from flowai.gateways.registry import Lines
from sessions_app.history.entries import Entry, FileNews
from sessions_app.media import files
from sessions_app.media.fetching import Download, fetch, transcript_of
from sessions_app.store.lanes import Claim, Exchanged, LaneWorker, Outcome
from sessions_app.store.scripts import script

FIRST_BACKOFF_MS = 1_000
_LONGEST_BACKOFF_MS = 15 * MINUTE_MS
# About two hours by default. Meta keeps a file for seven days, so a dead token is waited for that long.
_TRIES, _DEFAULT_TRIES = {Remedy.GIVE_UP: 3, Remedy.WAIT_FOR_OPERATOR: 7 * 24 * 4}, 12
_AT_ONCE = 200

_decode = msgspec.json.Decoder(Download).decode


class Fetched(Outcome, kw_only=True):
    download: str | None = None
    entry: str | None = None


class DownloadWorker(LaneWorker[Claim]):
    lane, exchange = "downloads", script("downloads", returns=Exchanged[Claim])

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._graph, self._room = GraphClient(), asyncio.Semaphore(_AT_ONCE)

    async def aclose(self) -> None:
        await self._graph.aclose()

    async def handle(self, claim: Claim) -> Fetched:
        download = _decode(claim.item)
        line, news = self.catalog.view(Lines).by_id[download.channel_id], FileNews(message_id=download.id)
        try:
            async with self._room:
                file = await fetch(self._graph, line, download)
            if file and download.is_speech:
                news.transcript = await transcript_of(self.catalog.bot(line.router_id), file)
        except SendFailed as failure:
            download.failures += 1
            if download.failures < _TRIES.get(failure.remedy, _DEFAULT_TRIES):
                backoff_ms = min(FIRST_BACKOFF_MS * 4 ** min(download.failures - 1, 10), _LONGEST_BACKOFF_MS)
                return Fetched(download=msgspec.json.encode(download).decode(), retry_ms=backoff_ms)
            await in_thread(files.give_up, download.id, download.chat_id, failure.code)
        return Fetched(entry=Entry(at=now_ms(), channel_id=line.id, files=[news]).encode())
