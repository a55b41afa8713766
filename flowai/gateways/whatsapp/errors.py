"""What to do about each of the Cloud API's errors. Only the code tells: throttling comes as HTTP 400."""

from typing import Any

from flowai.gateways.gateway import Remedy, SendFailed
from flowai.gateways.graph import remedy_by_status
from flowai.gateways.payloads import object_at, text_at

OPTED_OUT = "131050"
PLACEHOLDER = "131060"
"""On a message whose real content comes later, under the same id."""

_CODES = {
    Remedy.RETRY: [2, 130429, 131016, 131057, 133004],
    Remedy.RETRY_SLOWLY: [4, 80007, 131056],
    Remedy.RETRY_A_FEW_TIMES: [1, 131000, 131053],
    Remedy.WAIT_FOR_OPERATOR: [0, 3, 10, 190, *range(200, 300), 368, 131005, 131031, 131042, 131045, 131048, 133010],
}
_REMEDIES = {str(code): remedy for remedy, codes in _CODES.items() for code in codes}
_UNREACHABLE = {"131047": "windowClosed", "131026": "undeliverable"}


def classify(http_status: int, error: dict[str, Any]) -> SendFailed:
    code = text_at(error, "code")[:20]
    detail = text_at(object_at(error, "error_data"), "details") or text_at(error, "message") or text_at(error, "title")
    remedy = _REMEDIES.get(code) or remedy_by_status(http_status, code)
    return SendFailed(remedy, code or f"http{http_status}", detail[:500], _UNREACHABLE.get(code, ""))
