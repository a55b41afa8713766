import { deleteSelection, duplicateSelection, moveSelection } from "../state/commands.js";
import { emit, redo, select, store, undo } from "../state/store.js";

const NUDGE = 10;

export function listenToKeyboard(canvas) {
  const nudge = (x, y) => () => moveSelection(x * NUDGE, y * NUDGE, "nudge");
  const anywhere = {
    "mod+z": undo,
    "mod+shift+z": redo,
    "mod+y": redo,
    "mod+f": () => emit("search"),
    escape() {
      canvas.frame.focus();
      select([]);
    },
  };
  const onCanvas = {
    "mod+d": duplicateSelection,
    "mod+a": () => select(store.definition.blocks.map((block) => block.id)),
    delete: deleteSelection,
    backspace: deleteSelection,
    arrowleft: nudge(-1, 0),
    arrowright: nudge(1, 0),
    arrowup: nudge(0, -1),
    arrowdown: nudge(0, 1),
    "/": () => emit("search"),
    enter({ target }) {
      const id = target.dataset.block;
      if (id === undefined) return;
      select([id]);
      emit("added", { id });
    },
  };
  addEventListener("keydown", (event) => {
    const { target, key = "" } = event;
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const name = [(event.ctrlKey || event.metaKey) && "mod", event.shiftKey && "shift", key.toLowerCase()];
    const chord = name.filter(Boolean).join("+");
    // The simulator's box and the search keep their own undo.
    if (target.matches("input, textarea") && !target.closest(".inspector")) return;
    const isOnCanvas = target === document.body || canvas.frame.contains(target);
    const command = anywhere[chord] ?? (isOnCanvas && onCanvas[chord]);
    if (!command) return;
    event.preventDefault();
    command(event);
  });
  canvas.frame.addEventListener("focusin", ({ target }) => {
    if (target.matches(".card:focus-visible")) emit("reveal", { id: target.dataset.block });
  });
}
