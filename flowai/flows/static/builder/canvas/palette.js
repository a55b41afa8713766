import { button, div, element, icon, iconButton } from "../kit.js";
import { addBlock } from "../state/commands.js";
import { PALETTE } from "../state/kinds.js";
import { START, store } from "../state/store.js";
import { drag, placeAt } from "./gestures.js";
import { CARD_WIDTH, COLUMN, freePlace } from "./layout.js";

/** After the selected block, joined to its first free exit; else in the middle of the view. */
function addNearby(canvas, kind) {
  const card = store.selection.length === 1 && canvas.cards.get(store.selection[0]);
  const exit = card && card.id !== START && card.exits.find(({ target }) => !target);
  const { x, y } = placeAt(canvas, canvas.viewport.centre);
  const wanted = card ? { x: card.x + COLUMN, y: card.y } : { x: x - CARD_WIDTH / 2, y: y - 60 };
  addBlock(kind, freePlace(wanted, canvas.boxes), exit ? { from: card.id, key: exit.key } : undefined);
}

function carry(canvas, kind, down) {
  const ghost = element("div", { class: "palette-ghost", "data-tone": kind.tone }, icon(kind.symbol), kind.label);
  function follow({ clientX, clientY }) {
    ghost.style.translate = `${clientX}px ${clientY}px`;
    if (!ghost.isConnected) document.body.append(ghost);
  }
  function drop(event, hasMoved) {
    ghost.remove();
    const isOnCanvas = canvas.frame.contains(document.elementFromPoint(event.clientX, event.clientY));
    if (hasMoved && isOnCanvas) addBlock(kind, placeAt(canvas, event));
  }
  drag(down, follow, drop, () => ghost.remove());
}

export function palette(canvas) {
  const entry = (kind) => {
    const onpointerdown = (event) => event.button === 0 && carry(canvas, kind, event);
    const own = { kind: "", symbol: kind.symbol, title: kind.label, "data-tone": kind.tone, onpointerdown };
    return button(kind.label, () => addNearby(canvas, kind), { ...own, "aria-label": kind.label });
  };
  const groups = PALETTE.flatMap(([title, kinds]) => [element("h2", {}, title), ...kinds.map(entry)]);
  return element("nav", { class: "palette floating", "aria-label": gettext("Add a block") }, groups);
}

export function viewControls(canvas) {
  return div(
    "view-controls floating",
    iconButton("remove", gettext("Zoom out"), () => canvas.viewport.zoomBy(1 / 1.25)),
    iconButton("add", gettext("Zoom in"), () => canvas.viewport.zoomBy(1.25)),
    iconButton("fit_screen", gettext("Show the whole flow"), () => canvas.viewport.fit(canvas.boxes)),
    iconButton("account_tree", gettext("Arrange the blocks"), () => canvas.arrange()),
  );
}
