import { ApiError } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { duration, since } from "../flowai/time.js";
import { toast } from "../flowai/ui.js";

const PAUSE_MS = 150;
const RETRY_MS = 3000;
const TICK_MS = 5000;

/** Who is at this desk, and what they may do. */
export const me = JSON.parse(document.getElementById("desk-me").textContent);

export const CHANNELS = { whatsapp: "WhatsApp", instagram: "Instagram", webchat: gettext("Web chat") };

export const icon = (name) => element("span", { class: "material-symbols-outlined", "aria-hidden": "true" }, name);
export const badge = (text, tone = "") => element("span", { class: `flowai-badge ${tone}` }, text);
export const fill = (text, slots) => interpolate(text, slots, true);
export const option = (value, label, selected = false) => element("option", { value, selected }, label);
export const select = (name, options) => element("select", { class: "flowai-input", name }, options);
export const input = (name, attributes = {}) => element("input", { class: "flowai-input", name, ...attributes });

/** Runs what a person asked for, and shows them why if it fails. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message, "danger");
  }
}

export function button(label, action, look = "") {
  return element("button", { class: `flowai-button ${look}`, type: "button", onclick: () => attempt(action) }, label);
}

export function iconButton(name, label, action) {
  const attributes = { class: "desk-icon-button", type: "button", title: label, "aria-label": label };
  return element("button", { ...attributes, onclick: () => attempt(action) }, icon(name));
}

export function show(container, ...children) {
  container.replaceChildren(...element("div", {}, ...children).childNodes);
}

/** A plain click shows the ticket in this page, and the address serves for a new tab. */
export function ticketLink(id, open, attributes, ...children) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(id);
  }
  return element("a", { ...attributes, href: `?ticket=${id}`, onclick }, ...children);
}

export function avatar(name) {
  const initials = (name.match(/(?<!\p{L})\p{L}/gu) ?? ["#"]).slice(0, 2).join("").toUpperCase();
  return element("span", { class: "desk-avatar", "aria-hidden": "true" }, initials);
}

export const newClientId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Many calls at once make one more run, and a run that the server did not answer is tried again. */
export function coalesced(load) {
  let running;
  let isDue = false;
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  async function run() {
    try {
      while (isDue) {
        isDue = false;
        await load().catch(async (error) => {
          if (!(error instanceof ApiError)) throw error;
          if (error.status >= 400 && error.status < 500) return toast(error.message, "danger");
          isDue = true;
          await wait(RETRY_MS);
        });
        await wait(PAUSE_MS);
      }
    } finally {
      running = null;
    }
  }

  return () => {
    isDue = true;
    running ??= run();
  };
}

const drawn = new WeakMap();

/** Draws only the items that have changed, so that focus, a selection or a playing audio survives a refresh. */
export function reconcile(container, items, draw) {
  const earlier = drawn.get(container) ?? new Map();
  const nodes = new Map();
  for (const item of items) {
    const signature = JSON.stringify(item);
    nodes.set(signature, earlier.get(signature) ?? draw(item));
  }
  drawn.set(container, nodes);
  for (const [signature, node] of earlier) if (!nodes.has(signature)) node.remove();
  let next = container.firstChild;
  for (const node of nodes.values()) {
    if (node === next) next = next.nextSibling;
    else container.insertBefore(node, next);
  }
}

const updates = new WeakMap();

/** Keeps an element right as time passes. */
export function ticking(node, update) {
  node.dataset.ticks = "";
  updates.set(node, update);
  update(node);
  return node;
}

setInterval(() => document.querySelectorAll("[data-ticks]").forEach((node) => updates.get(node)(node)), TICK_MS);

export const secondsUntil = (moment) => (new Date(moment) - Date.now()) / 1000;
export const age = (moment) => ticking(element("time", { datetime: moment }), (node) => show(node, since(moment)));

/** The badges of a ticket that needs attention. */
export function flags(ticket) {
  const countdown = (node) => show(node, `SLA ${duration(secondsUntil(ticket.slaDueAt))}`);
  return [
    ticket.errorId && badge(gettext("Flow error"), "danger"),
    ticket.slaBreachedAt && badge(gettext("SLA breached"), "danger"),
    !ticket.slaBreachedAt && ticket.slaDueAt && ticking(badge("", "warning"), countdown),
    ticket.priority > 0 && badge(gettext("Priority"), "warning"),
  ];
}
