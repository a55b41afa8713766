import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { drawDay, drawEvent, drawMessage } from "./bubbles.js";
import { attempt, reconcile } from "./parts.js";

const NEAR_EDGE_PX = 120;
// A tick, a file or an edit can change a message that is already on screen.
const MESSAGES_REREAD = 50;

/** The chat's messages and events, kept by id so that reading a stretch again doubles nothing. */
export class Conversation {
  #messages = new Map();
  #expected = new Map();
  #events = new Map();
  #hasOlder = false;
  #isLoadingOlder = false;
  #followsEnd = true;
  #list = element("div", { class: "flowai-transcript" });
  node = element("div", { class: "desk-log", role: "log", tabindex: 0, "aria-label": gettext("Conversation") });

  /** `sought` is the position of a message to open at. */
  constructor(url, sought) {
    Object.assign(this, { url, sought });
    this.node.append(this.#list);
    this.node.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = this.node;
      this.#followsEnd = scrollHeight - scrollTop - clientHeight < NEAR_EDGE_PX;
      if (scrollTop < NEAR_EDGE_PX) attempt(() => this.#loadOlder());
    };
    const observer = new ResizeObserver(() => this.#keepAtEnd());
    observer.observe(this.#list);
    observer.observe(this.node);
  }

  async catchUp() {
    const from = this.#inOrder().slice(-MESSAGES_REREAD)[0]?.position ?? this.sought;
    if (from) {
      for (let after = from - 1, hasMore = true; hasMore; ) {
        const page = await this.#load({ after });
        [after, hasMore] = [page.messages.at(-1)?.position, page.hasMore];
      }
    } else {
      this.#hasOlder = (await this.#load({})).hasMore;
    }
    this.#draw();
    if (this.sought) await this.#showSought();
  }

  /** Shows a reply that the server has taken, until the message itself arrives. */
  expect(id, text) {
    const createdAt = new Date().toISOString();
    this.#expected.set(id, { id, text, createdAt, direction: "out", status: "pending", authorName: gettext("You") });
    this.#followsEnd = true;
    this.#draw();
  }

  async #showSought() {
    const position = this.sought;
    [this.sought, this.#hasOlder, this.#followsEnd] = [null, true, false];
    await this.#loadOlder();
    const bubble = this.#list.querySelector(`[data-position="${position}"]`);
    bubble?.classList.add("sought");
    bubble?.scrollIntoView({ block: "center" });
  }

  async #loadOlder() {
    if (!this.#hasOlder || this.#isLoadingOlder) return;
    this.#isLoadingOlder = true;
    try {
      this.#hasOlder = (await this.#load({ before: this.#inOrder()[0].position })).hasMore;
    } finally {
      this.#isLoadingOlder = false;
    }
    const fromEnd = this.node.scrollHeight - this.node.scrollTop;
    this.#draw();
    this.node.scrollTop = this.node.scrollHeight - fromEnd;
  }

  async #load(place) {
    const page = await api("GET", `${this.url}/conversation?${new URLSearchParams(place)}`);
    for (const message of page.messages) this.#messages.set(message.id, message);
    for (const event of page.events) this.#events.set(event.id, event);
    return page;
  }

  #inOrder() {
    return [...this.#messages.values()].sort((one, other) => one.position - other.position);
  }

  #timeline() {
    const events = [...this.#events.values()].sort((one, other) => one.id - other.id);
    const entries = [];
    for (const message of this.#inOrder()) {
      const saidAt = new Date(message.createdAt);
      while (events.length && new Date(events[0].createdAt) <= saidAt) entries.push(events.shift());
      entries.push(message);
    }
    return [...entries, ...events, ...[...this.#expected.values()].filter(({ id }) => !this.#messages.has(id))];
  }

  #draw() {
    // `reconcile` draws equal items once, so each day's heading stands before its first entry.
    const items = this.#timeline().flatMap((entry) => [{ day: new Date(entry.createdAt).toDateString() }, entry]);
    reconcile(this.#list, items, (item) => (item.day ? drawDay : item.direction ? drawMessage : drawEvent)(item));
    this.#keepAtEnd();
  }

  #keepAtEnd() {
    if (this.#followsEnd) this.node.scrollTop = this.node.scrollHeight;
  }
}
