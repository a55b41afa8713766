/** Opening a flow, and keeping its draft saved and checked. */

import { api } from "../../flowai/api.js";
import { flowUrl, latestOnly, routerUrl } from "./server.js";
import { emit, on, select, store, update } from "./store.js";

const PAUSE_MS = 600;
const RETRY_MS = 4000;

const latestCheck = latestOnly();
/** Undo outlasts a visit to another flow, unless someone else has changed this one meanwhile. */
const histories = new Map();
let saved = Promise.resolve();
let isDirty = false;
let timer;

export function startSaving() {
  on("edited", () => {
    isDirty = true;
    emit("saving", { state: "saving" });
    saveIn(PAUSE_MS);
  });
  addEventListener("beforeunload", (event) => isDirty && event.preventDefault());
}

function saveIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => flush().catch(() => {}), ms);
}

/** Resolves once the server has every edit. Saves go one at a time, each with the revision of the one before. */
export function flush() {
  saved = saved.catch(() => {}).then(save);
  return saved;
}

async function save() {
  if (!isDirty) return;
  const { definition, flow } = store;
  try {
    noteFlow(await api("PUT", flowUrl("draft"), { revision: flow.revision, definition }));
  } catch (error) {
    emit("saving", { state: error.code === "stale" ? "stale" : "failed", message: error.message });
    if (error.status === 0 || error.status >= 500) saveIn(RETRY_MS);
    throw error;
  }
  isDirty = definition !== store.definition;
  if (isDirty) return save();
  emit("saving", { state: "saved" });
  emit("saved");
  check().catch(() => {});
}

function noteFlow(flow) {
  update({ flow, flows: store.flows.map((other) => (other.id === flow.id ? flow : other)) });
}

export async function check() {
  const requests = [api("POST", flowUrl("checks"), {}), api("GET", routerUrl("references"))];
  const [findings, references] = await latestCheck(Promise.all(requests));
  update({ references, findings: findings.results });
}

export async function listFlows() {
  update({ flows: (await api("GET", routerUrl("flows"))).results });
}

export async function openFlow(id) {
  await flush();
  const flow = await api("GET", `/api/flows/${encodeURIComponent(id)}`);
  // The old flow could still be edited while the new one was on its way.
  await flush();
  const { past, future, definition } = store;
  histories.set(store.flow?.id, { past, future, definition, revision: store.flow?.revision });
  const kept = histories.get(id)?.revision === flow.revision ? histories.get(id) : { past: [], future: [] };
  Object.assign(store, { past: kept.past, future: kept.future, traffic: null, selection: [], selectedExit: null });
  store.findings = [];
  take({ ...flow, definition: kept.definition ?? flow.definition });
  history.replaceState(null, "", `?${new URLSearchParams({ flow: id })}`);
  emit("opened");
}

/** Shows what the server has now. What was on the canvas stays one undo away. */
export async function reloadFlow() {
  const [flow] = await Promise.all([api("GET", flowUrl()), listFlows()]);
  if (isDirty || flow.revision !== store.flow.revision) store.past.push(store.definition);
  Object.assign(store, { future: [], selection: [], selectedExit: null });
  take(flow);
  emit("saved");
}

function take({ definition, ...flow }) {
  isDirty = false;
  store.definition = definition;
  noteFlow(flow);
  emit("definition");
  emit("saving", { state: "saved" });
  check().catch(() => {});
}

/** Opens a block's flow, selects the block and brings it into view. */
export async function goTo({ flowId, blockId }) {
  if (flowId && flowId !== store.flow.id) await openFlow(flowId);
  const id = blockId ?? "";
  if (id && !store.definition.blocks.some((block) => block.id === id)) return;
  select([id]);
  emit("reveal", { id });
}
