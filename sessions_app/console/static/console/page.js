import { element } from "../flowai/dom.js";
import { connect } from "../flowai/socket.js";

const SHORTEST_GAP_MS = 700;
const CONTROLS = "a, input";

export const root = document.getElementById("console");
export const given = JSON.parse(document.getElementById("console-given")?.textContent ?? "{}");

export const incidentUrl = (id) => `/admin/incidents/${id}`;
export const sessionUrl = (id) => `/admin/sessions/${encodeURIComponent(id)}`;
export const sessionApi = (id) => `/api/sessions/${encodeURIComponent(id)}`;

/** `path` with those of `parameters` that have a value. */
export function withQuery(path, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${path}?${query}` : path;
}

/** Replaces a node's children only if they would differ, so that a refresh keeps the selection and the scroll. */
export function show(node, ...children) {
  const fresh = element("div", {}, ...children);
  if (fresh.innerHTML === node.shown) return false;
  node.shown = fresh.innerHTML;
  const focused = [...node.querySelectorAll(CONTROLS)].indexOf(document.activeElement);
  node.replaceChildren(...fresh.childNodes);
  node.querySelectorAll(CONTROLS)[focused]?.focus({ preventScroll: true });
  return true;
}

/** Runs `load` now, whenever a session freezes or is released, and every `everyMs`. Returns a way to run it at once. */
export function keepFresh(load, everyMs) {
  const problem = element("p", { class: "flowai-notice danger", role: "alert", hidden: true });
  root.prepend(problem);
  let isBusy = false;
  let isStale = false;

  async function refresh() {
    isStale = true;
    if (isBusy || document.hidden) return;
    [isBusy, isStale] = [true, false];
    try {
      await load();
      problem.hidden = true;
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
    }
    setTimeout(() => {
      isBusy = false;
      if (isStale) refresh();
    }, SHORTEST_GAP_MS);
  }

  connect("/ws/console", { onFrame: refresh });
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, everyMs);
  refresh();
  return refresh;
}
