import { api } from "../../flowai/api.js";
import { element } from "../../flowai/dom.js";
import { connect } from "../../flowai/socket.js";
import { span } from "../format.js";

const PAUSE_MS = 1000;
// No push says that a queue's hours have ended.
const REFRESH_MS = 30_000;

// The computer's clock may be wrong, so lengths of time go by the server's.
let skewMs = 0;
const now = () => Date.now() + skewMs;

function tick(node) {
  const seconds = (now() - new Date(node.dateTime)) / 1000;
  node.textContent = span(node.dataset.stopwatch === "down" ? -seconds : seconds);
  return node;
}

/** The time since a moment, or "down" to it, which keeps running. */
export function stopwatch(moment, direction = "up") {
  return moment ? tick(element("time", { datetime: moment, "data-stopwatch": direction })) : "—";
}

/** Makes a child of `container` for each item. Those that have not changed stay, with their focus and their clicks. */
export function reconcile(container, items, render) {
  const earlier = new Map([...container.children].map((node) => [node.madeOf, node]));
  const nodes = items.map((item) => {
    const madeOf = JSON.stringify(item);
    return earlier.get(madeOf) ?? Object.assign(render(item), { madeOf });
  });
  const kept = new Set(nodes);
  for (const node of [...container.children]) if (!kept.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (container.children[index] !== node) container.insertBefore(node, container.children[index] ?? null);
  });
}

/** Calls `show` with the board for `query()`, and again whenever it changes. Returns a function that asks at once. */
export function follow(query, show) {
  const problem = document.getElementById("board-problem");
  let [asked, isBusy, isStale, outage] = [0, false, false, ""];
  const warn = (text) => Object.assign(problem, { textContent: text, hidden: !text });

  async function load() {
    const turn = ++asked;
    const board = await api("GET", `/api/board?${query()}`).catch((error) => error);
    if (turn !== asked) return;
    if (board instanceof Error) return warn(outage || board.message);
    warn(outage);
    skewMs = new Date(board.now) - Date.now();
    show(board);
  }

  /** However many hints come, one request is made at a time, with a pause after it. */
  async function hint() {
    isStale = true;
    if (isBusy) return;
    isBusy = true;
    while (isStale && !document.hidden) {
      isStale = false;
      await load();
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    isBusy = false;
  }

  connect("/ws/board", {
    onFrame() {
      outage = "";
      hint();
    },
    onClose(isRefused) {
      outage = isRefused ? gettext("You no longer have access to this page.") : gettext("Reconnecting…");
      warn(outage);
      if (!isRefused) hint();
    },
  });
  document.addEventListener("visibilitychange", hint);
  setInterval(hint, REFRESH_MS);
  setInterval(() => document.querySelectorAll("[data-stopwatch]").forEach(tick), 1000);
  return load;
}
