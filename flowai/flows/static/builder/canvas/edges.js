const HEADER_MIDDLE = 22;
const CLEARANCE = 22;

export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function curve(from, to) {
  const reach = Math.max(40, Math.min(160, Math.abs(to.x - from.x) / 2));
  return `M${from.x},${from.y} C${from.x + reach},${from.y} ${to.x - reach},${to.y} ${to.x},${to.y}`;
}

/** Right, over the target, and in from its left, with rounded corners. */
function detour(from, to) {
  const above = to.y - HEADER_MIDDLE - CLEARANCE;
  const [right, left] = [from.x + CLEARANCE, to.x - CLEARANCE];
  const points = [[from.x, from.y], [right, from.y], [right, above], [left, above], [left, to.y], [to.x, to.y]];
  const towards = ([x, y], [otherX, otherY]) => {
    const share = Math.min(0.5, 12 / (Math.hypot(otherX - x, otherY - y) || 1));
    return [x + (otherX - x) * share, y + (otherY - y) * share];
  };
  const corners = points.slice(1, -1).map((at, index) => {
    return `L${towards(at, points[index])} Q${at} ${towards(at, points[index + 2])}`;
  });
  return `M${points[0]} ${corners.join(" ")} L${points.at(-1)}`;
}

/** The line from one exit of a card to another card. */
export class Edge {
  constructor(from, exit) {
    Object.assign(this, { from, exit, line: svg("path", { class: "line" }), grip: svg("path", { class: "grip" }) });
    this.count = svg("text");
    this.node = svg("g", { class: "edge", "data-from": from, "data-exit": exit.key }, this.grip, this.line, this.count);
  }

  draw(source, target) {
    const from = source.port(this.exit.key);
    const to = { x: target.x - 3, y: target.y + HEADER_MIDDLE };
    const isBack = to.x < from.x + CLEARANCE;
    const path = (isBack ? detour : curve)(from, to);
    if (path === this.path) return;
    this.path = path;
    [this.line, this.grip].forEach((node) => node.setAttribute("d", path));
    this.count.setAttribute("transform", `translate(${from.x + 12} ${from.y - 6})`);
    this.node.classList.toggle("back", isBack);
  }
}
