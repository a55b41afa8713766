"""From a model's Markdown to what a channel can show."""

import re
from functools import cache
from typing import Any

_WHATSAPP = {"strong": "*", "em": "_", "s": "~", "code_inline": "`", "fence": "```"}


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # Indented text and "[1]: …" lines are prose far more often than they are code and link definitions.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable(["code", "reference"])
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign,assignment]
    return parser


def for_channel(markdown: str, source: str) -> str:
    """WhatsApp's own marks there, and plain text elsewhere."""
    from markdown_it.tree import SyntaxTreeNode

    marks = _WHATSAPP if source == "whatsapp" else {}
    return _render(SyntaxTreeNode(_parser().parse(markdown)), marks).strip() or markdown.strip()


def _inside(node: Any, marks: dict[str, str], between: str = "") -> str:
    return between.join(filter(None, (_render(child, marks) for child in node.children)))


def _marked(node: Any, style: str, marks: dict[str, str]) -> str:
    """WhatsApp's marks do not nest in themselves, nor reach over a line break."""
    mark, inner = marks.get(style, ""), _inside(node, marks | {style: ""})
    return "\n".join(f"{mark}{line}{mark}" if line else "" for line in inner.split("\n"))


def _render(node: Any, marks: dict[str, str]) -> str:
    match node.type:
        case "text":
            return node.content
        case "softbreak" | "hardbreak":
            return "\n"
        case "code_inline" | "fence":
            mark = marks.get(node.type, "")
            return mark + node.content.rstrip("\n") + mark
        case "em" | "strong" if _is_no_emphasis(node):
            return node.markup + _inside(node, marks) + node.markup
        case "strong" | "em" | "s":
            return _marked(node, node.type, marks)
        case "heading":
            return _marked(node, "strong", marks)
        case "link" | "image":
            label, url = _inside(node, marks), str(node.attrs.get("href") or node.attrs.get("src") or "")
            url = url.removeprefix("mailto:").removeprefix("tel:")
            return f"{label} ({url})" if label and url and label != url else label or url
        case "list_item":
            bullet = f"{node.info}. " if node.info else "- "
            return bullet + _inside(node, marks, "\n").replace("\n", "\n" + " " * len(bullet))
        case "blockquote":
            return "> " + _inside(node, marks, "\n").replace("\n", "\n> ")
        case "tr":
            return " | ".join(_render(cell, marks) for cell in node.children)
        case "bullet_list" | "ordered_list" | "table" | "thead" | "tbody":
            return _inside(node, marks, "\n")
    return _inside(node, marks, "\n\n" if node.is_root else "")


def _is_no_emphasis(node: Any) -> bool:
    """As in 2*3*4, a Pix code, or a CPF shown as ***.982.247-**."""
    before = node.previous_sibling
    is_inside_a_word = before and before.type == "text" and before.content[-1:].isalnum()
    first_text = next((inner.content for inner in node.walk() if inner.type == "text" and inner.content), "")
    return bool(is_inside_a_word or re.match(r"\.\d", first_text))
