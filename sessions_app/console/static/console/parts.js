import { element } from "../flowai/dom.js";
import { clock, since } from "../flowai/time.js";
import { fill } from "./words.js";

export const icon = (name) => element("span", { class: "material-symbols-outlined", "aria-hidden": "true" }, name);
export const soft = (...children) => element("p", { class: "flowai-soft" }, ...children);
export const row = (...children) => element("div", { class: "flowai-row" }, ...children);
export const stack = (...children) => element("div", { class: "flowai-stack" }, ...children);
export const empty = (text) => element("p", { class: "flowai-empty" }, text);
export const link = (href, ...children) => element("a", { class: "flowai-link", href }, ...children);
export const badge = (text, tone = "") => element("span", { class: `flowai-badge ${tone}` }, text);
export const notice = (tone, ...children) => element("p", { class: `flowai-notice ${tone}` }, ...children);
export const code = (...children) => element("pre", { class: "flowai-code console-code" }, ...children);
export const heading = (...children) => element("h2", { class: "flowai-heading" }, ...children);
export const ago = (moment) => fill(gettext("%(time)s ago"), { time: since(moment) });
export const time = (moment) => element("time", { class: "console-time" }, clock(moment));

export function button(text, onclick, kind = "") {
  return element("button", { class: `flowai-button ${kind}`, type: "button", onclick }, text);
}

export function card(title, ...children) {
  return element("section", { class: "flowai-card flowai-stack console-card" }, heading(title), ...children);
}

/** Pairs of a label and a value. Those without a value are left out. */
export function facts(...pairs) {
  const known = pairs.filter(([, value]) => value);
  const items = known.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);
  return element("dl", { class: "console-facts" }, items);
}

/** `options` are pairs of a value and its label. */
export function select(label, options, value = "") {
  const items = options.map(([id, name]) => element("option", { value: id, selected: `${id}` === value }, name));
  return element("select", { class: "flowai-input", "aria-label": label }, items);
}
