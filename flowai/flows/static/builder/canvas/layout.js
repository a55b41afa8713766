export const CARD_WIDTH = 260;
export const COLUMN = 360;
const GAP = 50;
// A long chain goes on in a new band below, so that the whole flow still fits a screen.
const COLUMNS_IN_A_BAND = 20;
// An edge to a block this much nearer the start is a way back to a menu, and must not push the menu to the right.
const LONGEST_JOIN = 3;

/**
 * Columns by the longest way in, loops aside, so that nearly every edge runs to the right. The first node is the start.
 * Each node has `id`, `height` and `targets`. Returns a Map from id to position.
 */
export function layOut(nodes) {
  const byId = new Map(nodes.map((node) => [node.id, { ...node, column: node === nodes[0] ? 0 : 1 }]));
  const { found, finished } = explore(byId);
  const distance = distances(byId, nodes[0].targets[0]);
  for (const [id, steps] of distance) if (byId.has(id)) byId.get(id).column = steps + 1;
  const rank = new Map(finished.map((node, index) => [node, index]));
  const isWayBack = (node, next) => distance.get(node.id) - distance.get(next.id) > LONGEST_JOIN;
  for (const node of finished.toReversed()) {
    for (const next of node.targets.map((id) => byId.get(id))) {
      if (next && rank.get(next) < rank.get(node) && next.column <= node.column && !isWayBack(node, next)) {
        Object.assign(next, { column: node.column + 1, parent: node });
      }
    }
  }
  const positions = new Map();
  const floors = [];
  let [band, top, bottom] = [0, 0, 0];
  for (const node of found.sort((one, other) => one.column - other.column)) {
    if (Math.floor(node.column / COLUMNS_IN_A_BAND) > band) [band, top] = [band + 1, bottom + 3 * GAP];
    const y = Math.max(top, floors[node.column] ?? 0, positions.get(node.parent?.id)?.y ?? 0);
    positions.set(node.id, { x: (node.column % COLUMNS_IN_A_BAND) * COLUMN, y });
    floors[node.column] = Math.ceil((y + node.height + GAP) / 10) * 10;
    bottom = Math.max(bottom, floors[node.column]);
  }
  return positions;
}

function distances(byId, firstId) {
  const distance = new Map([[firstId, 0]]);
  for (const [id, steps] of distance) {
    for (const target of byId.get(id)?.targets ?? []) if (!distance.has(target)) distance.set(target, steps + 1);
  }
  return distance;
}

/** Depth first, with a stack of its own: a flow can be deeper than JavaScript's. */
function explore(byId) {
  const [found, finished] = [new Set(), []];
  for (const root of byId.values()) {
    const stack = found.has(root) ? [] : [root];
    while (stack.length) {
      found.add(stack.at(-1));
      const next = stack
        .at(-1)
        .targets.map((id) => byId.get(id))
        .find((node) => node && !found.has(node));
      if (next) stack.push(next);
      else finished.push(stack.pop());
    }
  }
  return { found: [...found], finished };
}

/** The first place at or under `position` where a new card covers none of `boxes`. */
export function freePlace({ x, y }, boxes, height = 150) {
  const inColumn = boxes.filter((box) => Math.abs(box.x - x) < CARD_WIDTH + 20).sort((one, other) => one.y - other.y);
  for (const box of inColumn) {
    if (box.y < y + height && y < box.y + box.height + GAP) y = box.y + box.height + GAP;
  }
  return { x: Math.round(x / 10) * 10, y: Math.round(y / 10) * 10 };
}
