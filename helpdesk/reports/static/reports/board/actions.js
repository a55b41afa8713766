import { api } from "../../flowai/api.js";
import { element } from "../../flowai/dom.js";
import { clock } from "../../flowai/time.js";
import { dialog, field, toast } from "../../flowai/ui.js";
import { pairs, select } from "../controls.js";
import { deskUrl, STATUSES, titleOf } from "./rows.js";

const isWithAgent = (ticket) => ticket.kind === "ai";
const idsOf = (tickets) => tickets.map(({ id }) => id);
const list = (items) => element("ol", { class: "board-list", tabindex: 0 }, items);
const item = (text, detail, tone = "flowai-soft") =>
  element("li", {}, element("p", {}, text), element("p", { class: tone }, detail));

/** An AI agent's ticket is not transferred: it is handed off, which opens one for a person. */
function handOff(ticket, { queueId, assigneeId }) {
  return api("POST", `/api/tickets/${ticket.id}/handoff`, { presetQueueId: queueId, presetUserId: assigneeId });
}

/** Asks, acts, and says what became of each ticket, refusals first. Resolves to the ids of those that it did. */
async function actOnMany(tickets, done, { act, ...question }) {
  let results = [];
  async function onSubmit(form) {
    results = await act(form);
    if (tickets.length === 1 && results[0].error) throw new Error(results[0].error);
  }
  if (!(await dialog({ ...question, onSubmit }))) return [];
  const succeeded = results.filter(({ error }) => !error);
  if (tickets.length === 1) {
    toast(`${titleOf(tickets[0])}: ${done}`);
  } else {
    const titles = new Map(tickets.map((ticket) => [ticket.id, titleOf(ticket)]));
    const refusals = results.flatMap(({ id, error }) => (error ? item(titles.get(id), error, "refused") : []));
    dialog({
      title: interpolate(gettext("Done for %s of %s tickets"), [succeeded.length, results.length]),
      body: list([...refusals, ...succeeded.map(({ id }) => item(titles.get(id), done))]),
    });
  }
  return idsOf(succeeded);
}

export function close(tickets) {
  const count = tickets.length;
  return actOnMany(tickets, gettext("Closed"), {
    title: interpolate(ngettext("Close %s ticket", "Close %s tickets", count), [count]),
    body: [
      element("p", {}, gettext("Each contact goes back to the flow. This cannot be undone.")),
      field(gettext("Tags to add, separated by commas"), element("input", { class: "flowai-input", name: "tags" })),
    ],
    submit: gettext("Close tickets"),
    async act(form) {
      const tags = form.get("tags").split(",").map((tag) => tag.trim()).filter(Boolean);
      return (await api("POST", "/api/tickets/bulk-close", { ids: idsOf(tickets), tags })).results;
    },
  });
}

async function everyPage(path) {
  const { results, next } = await api("GET", path);
  return next ? [...results, ...(await everyPage(next))] : results;
}

async function transferEach(tickets, form) {
  const to = { queueId: form.get("queueId") || undefined, assigneeId: Number(form.get("assigneeId")) || undefined };
  const results = [];
  for (const ticket of tickets.filter(isWithAgent)) {
    results.push({ id: ticket.id, error: await handOff(ticket, to).then(() => null, (error) => error.message) });
  }
  // With neither a queue nor a person, each goes back to the line of its own queue.
  const destination = (ticket) => (to.queueId || to.assigneeId ? to.queueId : ticket.queueId);
  for (const [queueId, group] of Map.groupBy(tickets.filter((ticket) => !isWithAgent(ticket)), destination)) {
    const body = { ...to, queueId, note: form.get("note"), ids: idsOf(group) };
    results.push(...(await api("POST", "/api/tickets/bulk-transfer", body)).results);
  }
  return results;
}

export async function transfer(tickets) {
  const [queues, attendants] = await Promise.all([everyPage("/api/queues"), everyPage("/api/attendants")]);
  const routerIds = new Set(tickets.map(({ routerId }) => routerId));
  const reachable = queues.filter(({ routerId }) => routerIds.has(routerId));
  const statuses = Object.keys(STATUSES);
  const people = attendants
    .toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status) || a.name.localeCompare(b.name))
    .map((each) => [each.id, `${each.name} · ${STATUSES[each.status][0]} · ${each.openTickets} / ${each.capacity}`]);
  const note = element("textarea", { class: "flowai-input", name: "note", rows: 2 });
  const count = tickets.length;
  return actOnMany(tickets, gettext("Transferred"), {
    title: interpolate(ngettext("Transfer %s ticket", "Transfer %s tickets", count), [count]),
    body: [
      field(gettext("Queue"), select("queueId", pairs(reachable, gettext("Leave as it is")))),
      field(gettext("Attendant"), select("assigneeId", [["", gettext("Whoever is next in the queue")], ...people])),
      !tickets.some(isWithAgent) && field(gettext("Private note"), note),
    ],
    submit: gettext("Transfer"),
    act: (form) => transferEach(tickets, form),
  });
}

export function take(ticket, userId) {
  return dialog({
    title: interpolate(gettext("Take over %s?"), [titleOf(ticket)]),
    body: element("p", {}, gettext("The ticket becomes yours, and opens in the desk.")),
    submit: gettext("Take over"),
    async onSubmit() {
      const isHuman = !isWithAgent(ticket);
      await (isHuman ? api("POST", `/api/tickets/${ticket.id}/take`) : handOff(ticket, { assigneeId: userId }));
      // A handoff's new ticket has no id yet. It appears in the desk's own list.
      location.assign(isHuman ? deskUrl(ticket) : "/admin/desk/");
    },
  });
}

export async function showTrail(ticket) {
  const events = await everyPage(`/api/tickets/${ticket.id}/events`);
  const entry = ({ kind, text, createdAt, actorName }) =>
    item(
      kind === "noted" ? `${gettext("Private note")}: ${text}` : text,
      `${clock(createdAt)} · ${actorName ?? "FlowAI"}`,
    );
  await dialog({ title: `${gettext("Audit trail")}: ${titleOf(ticket)}`, body: list(events.map(entry)) });
}
