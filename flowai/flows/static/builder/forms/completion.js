/** Completes variables and tokens after `{{`, in any control marked `data-completes`. */

import { element, popUp, show } from "../kit.js";
import { on, store } from "../state/store.js";

const MOST_SHOWN = 50;
const OPEN_TOKEN = /\{\{\s*([^{}\n]*)$/;

let open = null;

function candidates(control, typed) {
  const { variables, tokens } = store.references;
  const inRequest = control.closest(".of-HttpCall, .of-CallEndpoint, .of-Endpoint");
  const local = control.closest(".of-OptionsFrom") ? ["item"] : [];
  const names = [...local, ...variables, ...tokens.filter((name) => inRequest || !name.startsWith("secret."))];
  const place = (name) => name.toLowerCase().indexOf(typed.toLowerCase());
  const found = [...new Set(names)].filter((name) => place(name) >= 0);
  return found.sort((one, other) => Math.sign(place(one)) - Math.sign(place(other))).slice(0, MOST_SHOWN);
}

function close() {
  open?.list.remove();
  open = null;
}

function accept(name) {
  const { control, typed } = open;
  const caret = control.selectionStart;
  const closing = control.value.slice(caret).match(/^[\w.]*\s*\}\}/)?.[0] ?? "";
  control.setRangeText(`${name}}}`, caret - typed.length, caret + closing.length, "end");
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

function highlight(index) {
  open.index = (index + open.names.length) % open.names.length;
  [...open.list.children].forEach((row, at) => row.setAttribute("aria-selected", at === open.index));
  open.list.children[open.index].scrollIntoView({ block: "nearest" });
}

function offer({ target: control }) {
  close();
  if (!control.matches("[data-completes]")) return;
  const typed = control.value.slice(0, control.selectionStart).match(OPEN_TOKEN)?.[1];
  const names = typed === undefined ? [] : candidates(control, typed);
  if (!names.length) return;
  const row = (name) => element("div", { role: "option", onclick: () => accept(name) }, name);
  const list = element("div", { class: "builder-menu completion", role: "listbox", popover: "manual" }, names.map(row));
  // The control keeps the focus.
  list.onmousedown = (event) => event.preventDefault();
  open = { control, typed, names, list };
  popUp(list, control);
  highlight(0);
}

function steer(event) {
  const choose = () => accept(open.names[open.index]);
  const move = (step) => () => highlight(open.index + step);
  const command =
    open && { ArrowDown: move(1), ArrowUp: move(-1), Enter: choose, Tab: choose, Escape: close }[event.key];
  if (!command) return;
  event.preventDefault();
  command();
}

export function startCompleting() {
  const variables = document.body.appendChild(element("datalist", { id: "builder-variables" }));
  on("references", () =>
    show(
      variables,
      store.references.variables.map((value) => element("option", { value })),
    ),
  );
  document.addEventListener("input", offer);
  document.addEventListener("keydown", steer);
  document.addEventListener("focusout", close);
}
