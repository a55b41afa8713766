const [MIN_ZOOM, MAX_ZOOM] = [0.02, 2];
const SMALLEST_READABLE = 0.6;
const SMALLEST_WITH_TEXT = 0.25;
const GRID = 20;
const REST_MS = 1000;
/** The palette floats over the canvas's left side. */
const MARGIN = { left: 210, other: 48 };

/** Pan and zoom: `frame` is the window onto `world`. */
export class Viewport {
  x = 0;
  y = 0;
  zoom = 1;
  #resting;

  constructor(frame, dots, world) {
    Object.assign(this, { frame, dots, world });
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
  }

  /** From a pointer's event to the world's coordinates. */
  toWorld({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return { x: (clientX - left - this.x) / this.zoom, y: (clientY - top - this.y) / this.zoom };
  }

  get centre() {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return { clientX: left + (width + MARGIN.left) / 2, clientY: top + height / 2 };
  }

  moveTo(x, y, zoom = this.zoom) {
    Object.assign(this, { x, y, zoom });
    this.world.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    this.world.toggleAttribute("data-distant", zoom < SMALLEST_WITH_TEXT);
    const spacing = GRID * zoom * 2 ** Math.max(0, Math.ceil(Math.log2(0.7 / zoom)));
    this.dots.style.backgroundSize = `${spacing}px ${spacing}px`;
    this.dots.style.transform = `translate(${x % spacing}px, ${y % spacing}px)`;
    // Only while it moves: a layer that is kept would be drawn at one zoom and blurred at the others.
    this.world.style.willChange = "transform";
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => (this.world.style.willChange = ""), REST_MS);
  }

  zoomBy(factor, around = this.centre) {
    const zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, this.zoom * factor));
    const point = this.toWorld(around);
    this.moveTo(this.x + point.x * (this.zoom - zoom), this.y + point.y * (this.zoom - zoom), zoom);
  }

  /** Shows all of `boxes`; or, if they would be too small to read and `first` is given, the part from it on. */
  fit(boxes, first) {
    const [left, top] = ["x", "y"].map((side) => Math.min(...boxes.map((box) => box[side])));
    const width = Math.max(...boxes.map((box) => box.x + box.width)) - left;
    const height = Math.max(...boxes.map((box) => box.y + box.height)) - top;
    const room = this.#room();
    const zoom = Math.max(MIN_ZOOM, Math.min(1, room.width / width, room.height / height));
    if (first && zoom < SMALLEST_READABLE) return this.moveTo(room.x - first.x * 0.8, room.y + 40 - first.y * 0.8, 0.8);
    const spare = { x: first ? 0 : (room.width - width * zoom) / 2, y: (room.height - height * zoom) / 3 };
    this.moveTo(room.x + spare.x - left * zoom, room.y + spare.y - top * zoom, zoom);
  }

  /** Moves no more than it takes to show the box, or centres on it if it is far away. */
  reveal(box) {
    const room = this.#room();
    const zoom = this.zoom < SMALLEST_READABLE ? 1 : this.zoom;
    const along = (side, size) => {
      const [nearest, farthest] = [room[side] - box[side] * zoom, room[size] - box[size] * zoom];
      const least = Math.max(nearest, Math.min(this[side], nearest + farthest));
      const isFar = zoom !== this.zoom || Math.abs(least - this[side]) > room[size] / 2;
      return isFar ? nearest + Math.max(0, farthest / 2) : least;
    };
    this.moveTo(along("x", "width"), along("y", "height"), zoom);
  }

  #room() {
    const { clientWidth, clientHeight } = this.frame;
    const x = clientWidth > 700 ? MARGIN.left : MARGIN.other + 24;
    return { x, y: MARGIN.other, width: clientWidth - x - MARGIN.other, height: clientHeight - 2 * MARGIN.other };
  }

  #onWheel(event) {
    event.preventDefault();
    const step = Math.max(-30, Math.min(30, event.deltaY));
    if (event.ctrlKey || event.metaKey) this.zoomBy(Math.exp(-step / 150), event);
    else this.moveTo(this.x - event.deltaX, this.y - event.deltaY);
  }
}
