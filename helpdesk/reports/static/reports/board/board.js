import { toast } from "../../flowai/ui.js";
import { remember } from "../controls.js";
import { amount } from "../format.js";
import * as actions from "./actions.js";
import { boardFilters } from "./filters.js";
import { follow, reconcile } from "./live.js";
import { attendantRow, queueRow, ticketRow } from "./rows.js";
import { showTotals } from "./totals.js";

const PAGE_SIZE = 100;

const node = (id) => document.getElementById(id);
const layout = JSON.parse(node("layout").textContent);
const hasManyRouters = layout.routers.length > 1;
const chosen = new Set();
let tickets = [];
let limit = PAGE_SIZE;

const setFilters = boardFilters(node("filters"), layout, () => {
  query = remember(node("filters"));
  limit = PAGE_SIZE;
  refresh();
});
let query = remember(node("filters"));
const refresh = follow(() => `${query}&limit=${limit}`, show);

/** Tickets that an action refused stay selected, ready for another try. */
async function run(action, ...given) {
  const done = await action(...given).catch((error) => toast(error.message, "danger"));
  if (Array.isArray(done)) done.forEach((id) => chosen.delete(id));
  refresh();
}

function showChoice() {
  for (const box of node("tickets").querySelectorAll("input")) box.checked = chosen.has(box.value);
  node("all").checked = chosen.size > 0 && chosen.size === tickets.length;
  node("all").indeterminate = chosen.size > 0 && chosen.size < tickets.length;
  node("transfer").disabled = node("close").disabled = !chosen.size;
  const count = interpolate(ngettext("%s ticket selected", "%s tickets selected", chosen.size), [chosen.size]);
  node("chosen").textContent = chosen.size ? count : "";
}

function showTickets(count) {
  reconcile(node("tickets"), tickets, (ticket) =>
    ticketRow(ticket, layout.userId, {
      take: () => run(actions.take, ticket, layout.userId),
      transfer: () => run(actions.transfer, [ticket]),
      trail: () => run(actions.showTrail, ticket),
    }),
  );
  // An action must never reach a ticket that is out of sight.
  const listed = new Set(tickets.map(({ id }) => id));
  for (const id of chosen) if (!listed.has(id)) chosen.delete(id);
  showChoice();
  const isCut = count > tickets.length;
  node("count").textContent = amount(count);
  node("cut").textContent = isCut ? interpolate(gettext("The first %s are shown."), [tickets.length]) : "";
  node("more").hidden = !isCut || limit >= layout.mostTickets;
}

function show(board) {
  showTotals(board.total, Object.fromEntries([...query].filter(([name]) => ["routerId", "queueId"].includes(name))));
  reconcile(node("queues"), board.queues, (queue) => {
    const router = hasManyRouters && layout.routers.find(({ id }) => id === queue.routerId);
    return queueRow(queue, router?.name, () => setFilters({ routerId: router?.id ?? "", queueId: queue.id }));
  });
  reconcile(node("attendants"), board.attendants, (attendant) =>
    attendantRow(attendant, () => setFilters({ assigneeId: attendant.id, show: "people" })),
  );
  tickets = board.tickets;
  showTickets(board.ticketCount);
}

function choose(ids, isChosen) {
  ids.forEach((id) => (isChosen ? chosen.add(id) : chosen.delete(id)));
  showChoice();
}

const chosenTickets = () => tickets.filter(({ id }) => chosen.has(id));
node("tickets").onchange = ({ target }) => choose([target.value], target.checked);
node("all").onchange = ({ target }) => choose(tickets.map(({ id }) => id), target.checked);
node("transfer").onclick = () => run(actions.transfer, chosenTickets());
node("close").onclick = () => run(actions.close, chosenTickets());
node("more").onclick = () => {
  limit = Math.min(limit + PAGE_SIZE, layout.mostTickets);
  refresh();
};
