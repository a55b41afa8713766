const HEADER_MIDDLE = 22;
const CLEARANCE = 22;
const MARKS_HEIGHT = 30;
/** A way back that is longer than this is named at its start, and drawn only when it matters. */
const FAR = 1500;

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

/** The height nearest to `y` at which a level line crosses none of `boxes`. */
function freeLane(y, boxes) {
  const taken = [];
  for (const box of boxes.toSorted((one, other) => one.y - other.y)) {
    const [top, bottom, last] = [box.y - MARKS_HEIGHT, box.y + box.height + CLEARANCE / 2, taken.at(-1)];
    if (last && top <= last.bottom) last.bottom = Math.max(last.bottom, bottom);
    else taken.push({ top, bottom });
  }
  const { top, bottom } = taken.find((span) => span.top < y && y < span.bottom) ?? { top: y, bottom: y };
  return y - top < bottom - y ? top : bottom;
}

/** Out to the right, along a lane, and in from the target's left, with rounded corners. */
function detour(from, to, lane) {
  const [right, left] = [from.x + CLEARANCE, to.x - CLEARANCE];
  const points = [
    [from.x, from.y],
    [right, from.y],
    [right, lane],
    [left, lane],
    [left, to.y],
    [to.x, to.y],
  ];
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
    [this.count, this.name] = [svg("text"), svg("text", { class: "name", y: 14 })];
    this.labels = svg("g", {}, this.count, this.name);
    this.node = svg(
      "g",
      { class: "edge", "data-from": from, "data-exit": exit.key },
      this.grip,
      this.line,
      this.labels,
    );
  }

  /** `arrangement` changes whenever any of `boxes` has, other than by a drag in progress. */
  draw(source, target, boxes, arrangement) {
    const from = source.port(this.exit.key);
    const to = { x: target.x - 3, y: target.y + HEADER_MIDDLE };
    const drawn = [from.x, from.y, to.x, to.y, target.label, arrangement].join();
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const isBack = to.x < from.x + CLEARANCE;
    const [left, right] = isBack ? [to.x, from.x] : [from.x, to.x];
    const between = boxes.filter((box) => box.x < right && box.x + box.width > left);
    const [top, bottom] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
    const isBlocked = isBack || between.some((box) => box.y < bottom && box.y + box.height > top);
    const path = isBlocked ? detour(from, to, freeLane(from.y, between)) : curve(from, to);
    const isFar = isBack && right - left + bottom - top > FAR;
    const name = isFar ? `↩ ${target.label.length > 11 ? `${target.label.slice(0, 10)}…` : target.label}` : "";
    if (name !== this.name.textContent) this.name.textContent = name;
    if (path === this.path) return;
    this.path = path;
    [this.line, this.grip].forEach((node) => node.setAttribute("d", path));
    this.labels.setAttribute("transform", `translate(${from.x + 8} ${from.y - 8})`);
    this.node.classList.toggle("back", isBack);
    this.node.classList.toggle("far", isFar);
  }
}
