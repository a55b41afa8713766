from flowai.engine.messages import Record
from flowai.gateways.gateway import Outgoing


class Parcel(Record, kw_only=True):
    """A message in an outbox, and how far its sending has got."""

    per_second: int = 0
    """The channel's limit, if it has one. `outbox.lua` reads it and the channel's id from the start of the JSON."""
    outgoing: Outgoing
    parts_sent: int = 0
    external_id: str = ""
    """The channel's id for the latest part, which holds any buttons."""
    failures: int = 0
    """Of the part that is next."""
    in_doubt_until: int = 0
    """The last send got no answer, so it is not repeated before this time in case a status comes."""
