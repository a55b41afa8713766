import { element } from "../flowai/dom.js";
import { dialog } from "../flowai/ui.js";

// All with Alt, on none of the letters with which a Mac types accents.
const SHORTCUTS = {
  ArrowDown: ["↓", "next", gettext("Next ticket")],
  ArrowUp: ["↑", "previous", gettext("Previous ticket")],
  KeyK: ["K", "search", gettext("Search")],
  KeyA: ["A", "take", gettext("Take")],
  KeyP: ["P", "note", gettext("Switch between reply and private note")],
  KeyT: ["T", "transfer", gettext("Transfer")],
  KeyS: ["S", "snooze", gettext("Snooze")],
  KeyR: ["R", "close", gettext("Close ticket")],
};

/** `actions` has a function for each shortcut of the page, and `ofTicket(name)` for the rest. */
export function enableShortcuts(actions) {
  addEventListener("keydown", (event) => {
    const name = event.altKey && !event.ctrlKey && !event.metaKey && SHORTCUTS[event.code]?.[1];
    if (!name || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    (actions[name] ?? actions.ofTicket)(name);
  });
}

export function showShortcuts() {
  const rows = [
    ["Enter", gettext("Send")],
    ["Shift + Enter", gettext("New line")],
    ["/", gettext("Canned replies and templates")],
    ...Object.values(SHORTCUTS).map(([key, , label]) => [`Alt + ${key}`, label]),
  ].map(([keys, label]) => element("tr", {}, element("td", {}, label), element("td", {}, element("kbd", {}, keys))));
  dialog({ title: gettext("Keyboard shortcuts"), body: element("table", { class: "flowai-table" }, rows) });
}
