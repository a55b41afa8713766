import { element } from "../flowai/dom.js";
import { dialog, toast } from "../flowai/ui.js";

export { element };

export const fill = (text, values) => interpolate(text, values, true);
export const icon = (name) => element("span", { class: "material-symbols-outlined", "aria-hidden": "true" }, name);
export const div = (classes, ...children) => element("div", { class: classes }, ...children);
export const span = (classes, ...children) => element("span", { class: classes }, ...children);
export const soft = (text) => element("p", { class: "flowai-soft" }, text);
export const badge = (text, tone = "") => span(`flowai-badge ${tone}`, text);
export const notice = (tone, ...children) => div(`flowai-notice ${tone}`, ...children);
export const number = (count) => count.toLocaleString(document.documentElement.lang);
export const roughly = (count, isEstimate) => (isEstimate ? "≈" : "") + number(count);

/** Replaces a node's children, by the same rules as `element`. */
export function show(node, ...children) {
  node.replaceChildren(...element("div", {}, ...children).childNodes);
  return node;
}

/** Wraps a listener so that its failure is told to the user. */
export function reporting(listener) {
  return async (...values) => {
    try {
      await listener(...values);
    } catch (error) {
      toast(error.message, "danger");
      if (error.status === undefined) throw error;
    }
  };
}

export function button(label, onClick, { symbol, kind = "flowai-button", ...attributes } = {}) {
  const own = { type: "button", class: kind, onclick: reporting(onClick) };
  return element("button", { ...own, ...attributes }, symbol && icon(symbol), label && span("label", label));
}

export function iconButton(symbol, label, onClick, attributes = {}) {
  return button("", onClick, { symbol, kind: "icon-button", title: label, "aria-label": label, ...attributes });
}

export function checkbox(label, checked, onChange) {
  const onchange = reporting((event) => onChange(event.target.checked));
  return element("label", { class: "check" }, element("input", { type: "checkbox", checked, onchange }), label);
}

/** `options` are pairs of a value and its label. */
export function select(options, chosen, onChange, attributes = {}) {
  const onchange = reporting((event) => onChange(event.target.value));
  const nodes = options.map(([value, label]) => {
    return element("option", { value: String(value), selected: String(value) === String(chosen) }, label);
  });
  return element("select", { class: "flowai-input", onchange, ...attributes }, nodes);
}

export function input(attributes = {}) {
  return element("input", { class: "flowai-input", autocomplete: "off", ...attributes });
}

/** Shows a popover under an element or at a point, inside the window. */
export function popUp(node, anchor) {
  (document.querySelector("dialog[open]:last-of-type") ?? document.body).append(node);
  node.showPopover();
  const { left, top, bottom } = anchor.getBoundingClientRect?.() ?? { left: anchor.x, top: anchor.y, bottom: anchor.y };
  const fitsBelow = bottom + node.offsetHeight + 12 < innerHeight;
  node.style.left = `${Math.max(8, Math.min(left, innerWidth - node.offsetWidth - 8))}px`;
  node.style.top = `${Math.max(8, fitsBelow ? bottom + 4 : top - node.offsetHeight - 4)}px`;
}

/** Each item has `label`, `symbol` and `run`. */
export function menu(anchor, items) {
  const node = element("div", { class: "builder-menu", role: "menu", popover: "auto" });
  const rows = items.filter(Boolean).map(({ label, symbol, run, isApart }) => {
    const choose = () => {
      node.hidePopover();
      return run();
    };
    return button(label, choose, { symbol, kind: isApart ? "apart" : "", role: "menuitem" });
  });
  node.append(...rows);
  node.addEventListener("toggle", (event) => event.newState === "closed" && node.remove());
  node.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) rows.at((rows.indexOf(document.activeElement) + step) % rows.length).focus();
    if (step) event.preventDefault();
    event.stopPropagation();
  };
  popUp(node, anchor);
  rows[0].focus();
}

/** A wide dialog whose content is drawn into `body`. Returns its node. */
export function sheet(title, body, options = {}) {
  dialog({ title, body, ...options });
  const node = body.closest("dialog");
  node.classList.add("builder-sheet");
  return node;
}

/** `pages` are pairs of a label and a function that draws into the node it is given. */
export function tabs(pages, first = 0) {
  const body = div("tab-body");
  let current = first;
  const redraw = reporting(() => {
    heads.forEach((head, index) => head.setAttribute("aria-selected", index === current));
    return pages[current][1](body.appendChild(div("flowai-stack")));
  });
  const open = (index) => {
    current = index;
    body.replaceChildren();
    return redraw();
  };
  const heads = pages.map(([label], index) => button(label, () => open(index), { kind: "tab", role: "tab" }));
  open(first);
  const node = div("tabs", element("div", { role: "tablist" }, heads), body);
  return Object.assign(node, { redraw: () => open(current) });
}

export function slug(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "");
}

export function freeId(wanted, taken) {
  let id = wanted;
  for (let count = 2; taken.includes(id); count++) id = `${wanted}-${count}`;
  return id;
}
