import { div, menu } from "../kit.js";
import { addBlock, deleteSelection, duplicateSelection, moveSelection } from "../state/commands.js";
import { connect } from "../state/graph.js";
import { PALETTE } from "../state/kinds.js";
import { edit, emit, select, START, store } from "../state/store.js";
import { curve, svg } from "./edges.js";

const SLACK_PX = 4;
const snap = (length) => Math.round(length / 10) * 10;

/** Follows one press. `onEnd` is told whether it became a drag. */
export function drag(down, onMove, onEnd, onCancel) {
  const listening = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
  let hasMoved = false;
  listen("pointermove", (event) => {
    const moved = { x: event.clientX - down.clientX, y: event.clientY - down.clientY };
    hasMoved ||= Math.hypot(moved.x, moved.y) > SLACK_PX;
    if (hasMoved) onMove(event, moved);
  });
  listen("pointerup", (event) => {
    listening.abort();
    onEnd(event, hasMoved);
  });
  listen("pointercancel", () => {
    listening.abort();
    onCancel?.();
  });
}

export function placeAt(canvas, event) {
  const { x, y } = canvas.viewport.toWorld(event);
  return { x: snap(x), y: snap(y - 20) };
}

function offerBlocks(canvas, event, exit) {
  const position = placeAt(canvas, event);
  const items = PALETTE.flatMap(([, kinds]) => kinds).map((kind) => ({
    ...kind,
    run: () => addBlock(kind, position, exit),
  }));
  // Later, or the press that opens the menu would be taken for one outside it.
  setTimeout(() => menu({ x: event.clientX, y: event.clientY }, items));
}

function pan({ viewport }, down) {
  const { x, y } = viewport;
  drag(
    down,
    (_, moved) => viewport.moveTo(x + moved.x, y + moved.y),
    (_, hasMoved) => hasMoved || select([]),
  );
}

function selectArea(canvas, down) {
  const [from, outline] = [canvas.viewport.toWorld(down), canvas.world.appendChild(div("marquee"))];
  let inside = [];
  function stretch(event) {
    const to = canvas.viewport.toWorld(event);
    const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
    const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
    outline.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
    inside = canvas.boxes.filter((box) => {
      return (
        box.id !== START && box.x < x + width && x < box.x + box.width && box.y < y + height && y < box.y + box.height
      );
    });
  }
  function finish() {
    outline.remove();
    select(inside.map((card) => card.id));
  }
  drag(down, stretch, finish, finish);
}

function moveCards(canvas, down, id) {
  const ids = store.selection.includes(id) ? store.selection : [id];
  const cards = ids.filter((id) => id !== START).map((id) => canvas.cards.get(id));
  const origins = cards.map(({ x, y }) => ({ x, y }));
  let shift = { x: 0, y: 0 };
  function follow(_, moved) {
    shift = { x: snap(moved.x / canvas.viewport.zoom), y: snap(moved.y / canvas.viewport.zoom) };
    cards.forEach((card, index) => card.moveTo({ x: origins[index].x + shift.x, y: origins[index].y + shift.y }));
    canvas.drawEdges();
  }
  function drop(_, hasMoved) {
    if (hasMoved) {
      select(ids);
      return moveSelection(shift.x, shift.y);
    }
    const others = store.selection.filter((other) => other !== id && other !== START);
    select(down.shiftKey ? [...others, ...(store.selection.includes(id) ? [] : [id])] : [id]);
    // The side panel that has just opened may have covered the card.
    if (!down.shiftKey) emit(down.target.closest(".blank") ? "added" : "reveal", { id });
  }
  drag(down, follow, drop, () => follow(null, { x: 0, y: 0 }));
}

function pullEdge(canvas, down, exit) {
  const line = canvas.lines.appendChild(svg("path", { class: "pulled" }));
  const from = canvas.cards.get(exit.from).port(exit.key);
  const under = (event) => document.elementFromPoint(event.clientX, event.clientY);
  function clear() {
    line.remove();
    canvas.frame.classList.remove("connecting");
  }
  function follow(event) {
    canvas.frame.classList.add("connecting");
    line.setAttribute("d", curve(from, canvas.viewport.toWorld(event)));
  }
  function drop(event, hasMoved) {
    clear();
    const target = hasMoved && under(event)?.closest(".card")?.dataset.block;
    if (target) edit(connect(store.definition, exit.from, exit.key, target));
    else if (!hasMoved) offerBlocks(canvas, { clientX: event.clientX + 90, clientY: event.clientY }, exit);
    else if (target === undefined && canvas.frame.contains(under(event))) offerBlocks(canvas, event, exit);
  }
  drag(down, follow, drop, clear);
}

export function listenToPointer(canvas) {
  const subjectOf = ({ target }) => ({
    id: target.closest(".card")?.dataset.block ?? target.closest(".edge")?.dataset.from,
    key: target.closest(".port, .edge")?.closest("[data-exit]").dataset.exit,
  });
  canvas.frame.addEventListener("pointerdown", (event) => {
    const { id, key } = subjectOf(event);
    if (event.button === 2) return;
    if (id === undefined || event.button === 1) (event.shiftKey ? selectArea : pan)(canvas, event);
    else if (event.target.closest(".edge")) select([], { from: id, key });
    else if (key) pullEdge(canvas, event, { from: id, key });
    else moveCards(canvas, event, id);
  });
  canvas.frame.addEventListener("dblclick", (event) => event.target === canvas.frame && offerBlocks(canvas, event));
  canvas.frame.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.frame.addEventListener("pointerup", (event) => {
    const { id, key } = subjectOf(event);
    if (event.button !== 2 || (id === START && !key)) return;
    if (id === undefined) return offerBlocks(canvas, event);
    if (key) select([], { from: id, key });
    else if (!store.selection.includes(id)) select([id]);
    const items = [
      !key && { label: gettext("Duplicate"), symbol: "content_copy", run: duplicateSelection },
      { label: key ? gettext("Disconnect") : gettext("Delete"), symbol: "delete", run: deleteSelection },
    ];
    setTimeout(() => menu({ x: event.clientX, y: event.clientY }, items));
  });
}
