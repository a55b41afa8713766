"""What to do about each of Instagram's errors. Here the subcode tells one person's trouble from the account's."""

from typing import Any

from flowai.gateways.gateway import Remedy, SendFailed
from flowai.gateways.graph import remedy_by_status
from flowai.gateways.payloads import text_at

_CODES = {
    Remedy.RETRY_SLOWLY: ["4", "17", "32", "613"],
    Remedy.RETRY_A_FEW_TIMES: ["1", "2", "100/2018008"],
    Remedy.WAIT_FOR_OPERATOR: ["190", "200/2534041", "100/2534029", "10/1893063"],
    # A permission is missing, but perhaps only the one for this message's tag.
    Remedy.GIVE_UP_AND_ALERT: ["10", "200", "100/2534037"],
}
_REMEDIES = {code: remedy for remedy, codes in _CODES.items() for code in codes}
_UNREACHABLE = dict.fromkeys(["10/2534022", "10/2018278"], "windowClosed") | dict.fromkeys(
    ["551", "200/1545041", "10/2018108", "100/2534014"], "undeliverable"
)


def classify(http_status: int, error: dict[str, Any]) -> SendFailed:
    code, detail = text_at(error, "code")[:20], text_at(error, "message")[:500]
    whole = f"{code}/{text_at(error, 'error_subcode')[:20]}".rstrip("/")
    if unreachable := _UNREACHABLE.get(whole) or _UNREACHABLE.get(code):
        return SendFailed(Remedy.GIVE_UP, whole, detail, unreachable)
    remedy = _REMEDIES.get(whole) or _REMEDIES.get(code) or remedy_by_status(http_status, code)
    return SendFailed(remedy, whole or f"http{http_status}", detail)
