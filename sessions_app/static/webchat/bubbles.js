import { element, webUrl } from "../flowai/dom.js";
import { clock } from "../flowai/time.js";

const link = (url, label) => element("a", { href: webUrl(url), target: "_blank", rel: "noopener noreferrer" }, label);

/** The text, with its web addresses as links. */
function linked(text = "") {
  return text.split(/(https?:\/\/[^\s<>]*[^\s<>.,;:!?)])/).map((part, index) => (index % 2 ? link(part, part) : part));
}

function media({ kind, url, caption, filename }) {
  if (kind === "document") return link(url, filename || gettext("Open the file"));
  if (kind === "image") return element("img", { src: webUrl(url), alt: caption || gettext("Image") });
  return element(kind, { src: webUrl(url), controls: true, preload: "none" });
}

function inside(content) {
  switch (content.type) {
    case "media":
      return [media(content), content.caption];
    case "link":
      return [content.text, link(content.url, content.label || content.url)];
    case "location": {
      const map = `https://www.openstreetmap.org/?mlat=${content.latitude}&mlon=${content.longitude}`;
      return [[content.name, content.address].filter(Boolean).join("\n"), link(map, gettext("Open the map"))];
    }
    case "template":
      return [[content.name, ...Object.values(content.parameters ?? [])].join("\n")];
    case "typing":
      return [element("span", { role: "img", "aria-label": gettext("Typing") }, "•••")];
    default:
      return [content.text?.trim() && element("p", {}, linked(content.text))];
  }
}

/** One message. `onPick` gets the option that the visitor presses. */
export function bubble({ direction, content, at }, onPick) {
  const parts = inside(content).filter(Boolean);
  const options = (content.options ?? []).map((option) =>
    element(
      "button",
      { class: "option", onclick: () => onPick(option) },
      option.title,
      option.description && element("small", {}, option.description),
    ),
  );
  const body = parts.length > 0 && element("div", { class: "bubble", title: clock(at) }, parts);
  const speaker = { role: "group", "aria-label": direction === "in" ? gettext("You") : document.title };
  return element("div", { class: `message ${direction} ${content.type}`, ...speaker }, body, options);
}
