"""WhatsApp's message templates.

A parameter is named as in the template's body (`1`, `name`). The others are `header.1`, `header.image`,
`header.video`, `header.document` and `button.0`.
"""

import re
from collections.abc import Mapping
from typing import Any

from flowai.gateways.fitting import shorten
from flowai.gateways.payloads import objects_at, text_at

_SLOT = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_MEDIA = ("image", "video", "document")
_MAX_PARAMETER = 1024

Parameters = list[str] | dict[str, str]


def outline(components: list[dict[str, Any]]) -> dict[str, Any]:
    """The `header`, `body`, `footer` and `buttons` of what Meta describes, and the `parameters` that it needs."""
    by_type = {text_at(component, "type").upper(): component for component in components}
    header, body, footer = (text_at(by_type.get(part, {}), "text") for part in ("HEADER", "BODY", "FOOTER"))
    header = _SLOT.sub(r"{{header.\1}}", header)
    names = [*re.findall(r"\{\{(header\.\w+)\}\}", header), *sorted(_SLOT.findall(body), key=_position)]
    if (media := text_at(by_type.get("HEADER", {}), "format").lower()) in _MEDIA:
        names.insert(0, f"header.{media}")
    buttons = objects_at(by_type.get("BUTTONS"), "buttons")
    names += [f"button.{index}" for index, button in enumerate(buttons) if _SLOT.search(text_at(button, "url"))]
    return {
        "header": header,
        "body": _SLOT.sub(r"{{\1}}", body),
        "footer": footer,
        "buttons": [text_at(button, "text") for button in buttons],
        "parameters": list(dict.fromkeys(names)),
    }


def _position(name: str) -> int:
    return int(name) if name.isdecimal() else 0


def by_name(parameters: Parameters) -> dict[str, str]:
    return parameters if isinstance(parameters, dict) else {str(at): text for at, text in enumerate(parameters, 1)}


def is_link(name: str) -> bool:
    return name.startswith("header.") and name.removeprefix("header.") in _MEDIA


def filled(shape: Mapping[str, Any], parameters: Parameters) -> str:
    """What the contact reads."""
    given, text = by_name(parameters), "\n\n".join(filter(None, (shape[part] for part in ("header", "body", "footer"))))
    return re.sub(r"\{\{([\w.]+)\}\}", lambda slot: given.get(slot[1], slot[0]), text)


def components_for(parameters: Parameters) -> list[dict[str, Any]]:
    parts: dict[str, list[dict[str, Any]]] = {"header": [], "body": []}
    buttons = []
    for name, value in sorted(by_name(parameters).items(), key=lambda item: _position(item[0])):
        part, _, slot = name.rpartition(".")
        # A parameter may hold no line break, tab or run of spaces, and may not be empty.
        text = {"type": "text", "text": shorten(" ".join(value.split()), _MAX_PARAMETER) or "-"}
        if is_link(name):
            parts["header"].append({"type": slot, slot: {"link": value}})
        elif part == "button":
            buttons.append({"type": "button", "sub_type": "url", "index": slot, "parameters": [text]})
        else:
            parts.get(part, parts["body"]).append(text if slot.isdecimal() else text | {"parameter_name": slot})
    return [{"type": part, "parameters": values} for part, values in parts.items() if values] + buttons
