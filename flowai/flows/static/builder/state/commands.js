/** What the palette, the menus and the keyboard do to the selection. */

import { freeId } from "../kit.js";
import { changeBlocks, connect, copiesOf, removeBlocks } from "./graph.js";
import { edit, emit, select, START, store } from "./store.js";

const selectedBlocks = () => store.selection.filter((id) => id !== START);

/** `exit`, if given, is the `{from, key}` that will lead to it. */
export function addBlock(kind, position, exit) {
  const { blocks } = store.definition;
  const id = freeId(
    kind.id,
    blocks.map((block) => block.id),
  );
  const title = kind.label + id.slice(kind.id.length).replace("-", " ");
  const definition = { ...store.definition, blocks: [...blocks, { id, title, position, ...kind.make() }] };
  edit(exit ? connect(definition, exit.from, exit.key, id) : definition);
  select([id]);
  emit("added", { id });
}

export function duplicateSelection() {
  const copies = copiesOf(store.definition, selectedBlocks());
  if (!copies.length) return;
  edit({ ...store.definition, blocks: [...store.definition.blocks, ...copies] });
  select(copies.map((block) => block.id));
}

export function deleteSelection() {
  const exit = store.selectedExit;
  if (exit) edit(connect(store.definition, exit.from, exit.key, undefined));
  else if (selectedBlocks().length) edit(removeBlocks(store.definition, selectedBlocks()));
}

export function moveSelection(x, y, key) {
  const ids = new Set(selectedBlocks());
  const moved = (block) => ({ ...block, position: { x: block.position.x + x, y: block.position.y + y } });
  if (!ids.size || !(x || y)) return;
  edit(
    changeBlocks(store.definition, (block) => (ids.has(block.id) ? moved(block) : block)),
    { key, isTyped: true },
  );
}
