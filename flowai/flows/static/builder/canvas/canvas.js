/** Keeps the cards and edges in step with the definition, touching only those that changed. */

import { div, element, show } from "../kit.js";
import { changeBlocks } from "../state/graph.js";
import { edit, emit, on, START, store } from "../state/store.js";
import { blockCard, startCard } from "./cards.js";
import { Edge, svg } from "./edges.js";
import { CARD_WIDTH, COLUMN, freePlace, layOut } from "./layout.js";
import { Viewport } from "./viewport.js";

class Card {
  width = CARD_WIDTH;
  x = 0;
  y = 0;

  constructor(id) {
    Object.assign(this, { id, body: div("card-body"), marks: div("card-marks"), edges: [] });
    this.node = element("div", { class: "card", role: "group", tabindex: 0 }, this.marks, this.body);
    this.node.dataset.block = id;
  }

  fill({ exits, rows, tone, label }) {
    show(this.body, ...rows);
    this.node.dataset.tone = tone;
    this.node.setAttribute("aria-label", label);
    this.edges.forEach((edge) => edge.node.remove());
    this.edges = exits.filter((exit) => exit.target).map((exit) => new Edge(this.id, exit));
    Object.assign(this, { exits, label: String(label) });
  }

  measure() {
    this.height = this.node.offsetHeight;
    const rows = [...this.body.querySelectorAll("[data-exit]")];
    this.ports = new Map(rows.map((row) => [row.dataset.exit, row.offsetTop + row.offsetHeight / 2 + 1]));
  }

  moveTo({ x, y }) {
    if (x !== this.x || y !== this.y) this.node.style.translate = `${x}px ${y}px`;
    Object.assign(this, { x, y });
  }

  port(key) {
    return { x: this.x + this.width + 5, y: this.y + this.ports.get(key) };
  }
}

const isPlaced = ({ position }) => Number.isFinite(position?.x) && Number.isFinite(position?.y);
const isSameButForPosition = (one, other) =>
  one && Object.keys({ ...one, ...other }).every((key) => key === "position" || one[key] === other[key]);

export class Canvas {
  cards = new Map();
  #arrangement = 0;
  #outline = "";

  constructor(frame) {
    const tip = svg("path", { d: "M1,1 L7,5 L1,9", fill: "none", stroke: "context-stroke", "stroke-width": 2 });
    const size = { markerWidth: 10, markerHeight: 10, markerUnits: "userSpaceOnUse" };
    this.lines = svg("svg", { class: "edges" }, svg("marker", { id: "arrow", refX: 7, refY: 5, ...size }, tip));
    const dots = frame.appendChild(div("dots"));
    this.world = frame.appendChild(div("world", this.lines));
    this.frame = frame;
    this.viewport = new Viewport(frame, dots, this.world);
    on("definition", () => this.#sync());
    on("opened", () => this.viewport.fit(this.boxes, this.cards.get(START)));
    on("reveal added", ({ id }) => this.cards.has(id) && this.viewport.reveal(this.cards.get(id)));
  }

  get boxes() {
    return [...this.cards.values()];
  }

  drawEdges() {
    const { boxes } = this;
    for (const edge of boxes.flatMap((card) => card.edges)) {
      const target = this.cards.get(edge.exit.target);
      if (target) edge.draw(this.cards.get(edge.from), target, boxes, this.#arrangement);
      if (target && !edge.node.isConnected) this.lines.append(edge.node);
      if (!target) edge.node.remove();
    }
  }

  arrange() {
    const positions = this.#layOut();
    edit(changeBlocks(store.definition, (block) => ({ ...block, position: positions.get(block.id) })));
    this.viewport.fit(this.boxes, this.cards.get(START));
  }

  #layOut() {
    const targetsOf = (card) => card.edges.map((edge) => edge.exit.target);
    return layOut(this.boxes.map((card) => ({ id: card.id, height: card.height, targets: targetsOf(card) })));
  }

  #sync() {
    const { blocks, ...settings } = store.definition;
    const sources = new Map([[START, settings], ...blocks.map((block) => [block.id, block])]);
    for (const card of this.boxes.filter(({ id }) => !sources.has(id))) {
      [card, ...card.edges].forEach(({ node }) => node.remove());
      this.cards.delete(card.id);
    }
    const changed = [];
    for (const [id, source] of sources) {
      if (!this.cards.has(id)) this.world.append(this.cards.set(id, new Card(id)).get(id).node);
      const card = this.cards.get(id);
      if (!isSameButForPosition(card.source, source)) {
        card.fill(id === START ? startCard(source) : blockCard(source));
        changed.push(card);
      }
      card.source = source;
    }
    // All the writes and then all the reads, so that the browser lays the page out once.
    changed.forEach((card) => card.measure());
    this.#place(blocks);
    const outline = this.boxes.map(({ x, y, height }) => [x, y, height]).join();
    if (outline !== this.#outline) this.#arrangement++;
    this.#outline = outline;
    this.drawEdges();
    emit("drawn");
  }

  /** Blocks from a file have no position. They get one here, which is saved with the first real edit. */
  #place(blocks) {
    const placed = blocks.filter(isPlaced).map((block) => this.cards.get(block.id));
    placed.forEach((card) => isPlaced(card.source) && card.moveTo(card.source.position));
    if (placed.length < blocks.length) {
      const [positions, isBlank] = [this.#layOut(), !placed.length];
      store.definition = changeBlocks(store.definition, (block) => {
        if (isPlaced(block)) return block;
        const card = this.cards.get(block.id);
        const position = isBlank ? positions.get(block.id) : freePlace(positions.get(block.id), placed, card.height);
        card.moveTo(position);
        placed.push(card);
        return { ...block, position };
      });
    }
    const start = this.cards.get(START);
    const isInTheWay = placed.some(
      (card) => Math.abs(card.x) < CARD_WIDTH && card.y < start.height && card.y > -card.height,
    );
    start.moveTo({ x: isInTheWay ? Math.min(...placed.map((card) => card.x)) - COLUMN : 0, y: 0 });
  }
}
