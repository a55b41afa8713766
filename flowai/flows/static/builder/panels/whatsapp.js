/** Draws the Cloud API's message bodies as WhatsApp shows them. The server has already applied its limits. */

import { webUrl } from "../../flowai/dom.js";
import { withTokens } from "../canvas/cards.js";
import { button, div, element, icon, span } from "../kit.js";
import { typeLabel, typeSymbol } from "../words.js";

const STYLES = { "*": "strong", _: "em", "~": "s", "`": "code" };
const STYLED =
  /((?<![\p{L}\p{N}])(?:\*[^*\s](?:[^*\n]*[^*\s])?\*|_[^_\s](?:[^_\n]*[^_\s])?_|~[^~\n]+~|`[^`\n]+`)(?![\p{L}\p{N}]))/u;

function text(written = "") {
  const parts = written.split(STYLED).flatMap((part, index) => {
    return index % 2 ? element(STYLES[part[0]], {}, withTokens(part.slice(1, -1))) : withTokens(part);
  });
  return written && element("p", {}, parts);
}

const attachment = (type, ...lines) =>
  div("wa-file", icon(typeSymbol(type)), span("", lines.filter(Boolean).join("\n")));

function interactive({ type, body, action }, onTap) {
  const choice = ({ id, title, description }) => {
    const node = button(title, () => onTap(id, title), { kind: "wa-button", disabled: !onTap });
    if (description) node.append(element("small", {}, withTokens(description)));
    return node;
  };
  if (type === "button") return [text(body.text), ...action.buttons.map(({ reply }) => choice(reply))];
  if (type === "list") {
    const rows = action.sections.flatMap((section) => section.rows).map(choice);
    const opener = element("summary", { class: "wa-button" }, icon("list"), action.button);
    return [text(body.text), element("details", { class: "wa-list", open: true }, opener, rows)];
  }
  const link = { class: "wa-button", href: webUrl(action.parameters.url), target: "_blank", rel: "noreferrer" };
  return [text(body.text), element("a", link, icon("open_in_new"), action.parameters.display_text)];
}

function contents(body, onTap) {
  const own = body[body.type];
  switch (body.type) {
    case "text":
      return [text(own.body)];
    case "interactive":
      return interactive(own, onTap);
    case "location":
      return [attachment("location", own.name, own.address, `${own.latitude}, ${own.longitude}`)];
    case "template":
      return [attachment("template", own.name, ...(own.components?.[0].parameters ?? []).map((item) => item.text))];
    default:
      // Named and not loaded: a draft must not make an editor's browser call an address that someone else wrote.
      return [attachment(body.type, own.filename ?? typeLabel(body.type), own.link), text(own.caption)];
  }
}

/** `onTap(id, title)` makes the buttons work. */
export function bubbles({ whatsapp }, onTap) {
  return whatsapp.map((body) => div("wa-bubble", contents(body, onTap)));
}
