/** Builds an element. Children that are strings become text, never markup; `on…` attributes become listeners. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null && child !== ""));
  return node;
}

/** A URL that someone else wrote, if it is safe to link to or load. */
export function webUrl(text) {
  const url = URL.canParse(text, location.href) && new URL(text, location.href);
  return url && ["http:", "https:"].includes(url.protocol) ? url.href : null;
}
