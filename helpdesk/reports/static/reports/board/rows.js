import { element } from "../../flowai/dom.js";
import { icon } from "../controls.js";
import { amount } from "../format.js";
import { stopwatch } from "./live.js";

export const STATUSES = {
  online: [gettext("Online"), "good"],
  paused: [gettext("Paused"), "warning"],
  offline: [gettext("Offline"), ""],
};

const badge = (text, tone = "") => element("span", { class: `flowai-badge ${tone}` }, text);
const cell = (...children) => element("td", {}, ...children);
const figure = (value) => element("td", { class: "number" }, value);
const inline = (...children) => element("div", { class: "flowai-row" }, ...children);
const name = (text, onclick) => element("button", { class: "board-name", onclick }, text);

export function queueRow(queue, routerName, onPick) {
  const staff = interpolate(gettext("%s online"), [queue.online]);
  return element(
    "tr",
    {},
    cell(
      inline(
        name(queue.name, onPick),
        routerName && element("span", { class: "flowai-soft" }, routerName),
        queue.isOpen ? badge(gettext("In hours"), "good") : badge(gettext("Out of hours")),
        !queue.isActive && badge(gettext("Inactive")),
      ),
    ),
    figure(amount(queue.waiting)),
    figure(stopwatch(queue.waitingSince)),
    figure(amount(queue.assigned)),
    figure(queue.breached ? badge(amount(queue.breached), "danger") : amount(0)),
    figure(queue.online ? badge(staff, "good") : badge(gettext("Nobody online"), queue.waiting ? "danger" : "")),
  );
}

export function attendantRow({ name: text, status, statusSince, openTickets, capacity }, onPick) {
  const isFull = openTickets >= capacity;
  const fill = `--fill: ${isFull ? 100 : (100 * openTickets) / capacity}%`;
  const meter = element("span", { class: `board-meter ${isFull ? "full" : ""}`, style: fill });
  return element(
    "tr",
    {},
    cell(name(text, onPick)),
    cell(inline(badge(...STATUSES[status]), element("span", { class: "flowai-soft" }, stopwatch(statusSince)))),
    element("td", { class: "board-load" }, meter, `${openTickets} / ${capacity}`),
  );
}

function sla({ slaBreachedAt, slaDueAt }) {
  if (slaBreachedAt) return badge([gettext("Breached"), " · ", stopwatch(slaBreachedAt)], "danger");
  return slaDueAt ? badge([gettext("Due in"), " ", stopwatch(slaDueAt, "down")]) : "—";
}

function holder(ticket) {
  if (ticket.kind === "ai") return badge(gettext("AI agent"));
  return ticket.assigneeName ?? badge(gettext("Waiting"), "warning");
}

export const titleOf = (ticket) => `#${ticket.number} ${ticket.contactName}`;
export const deskUrl = (ticket) => `/admin/desk/?ticket=${ticket.id}`;

/** `on` has a function for each thing that can be done to the ticket. */
export function ticketRow(ticket, userId, on) {
  const labelled = (label) => ({ title: label, "aria-label": label });
  const action = (symbol, label, onclick, disabled = false) =>
    element("button", { ...labelled(label), onclick, disabled }, icon(symbol));
  const select = interpolate(gettext("Select #%s"), [ticket.number]);
  const marks = [
    ticket.errorId && badge(gettext("Frozen"), "danger"),
    ticket.snoozedUntil && badge(gettext("Snoozed")),
    ticket.priority !== 0 && badge(interpolate(gettext("Priority %s"), [ticket.priority])),
    ...ticket.tags.map((tag) => badge(tag)),
  ].filter(Boolean);
  return element(
    "tr",
    {},
    cell(element("input", { type: "checkbox", value: ticket.id, "aria-label": select })),
    element(
      "td",
      { class: "board-ticket" },
      element("p", {}, element("a", { class: "board-name", href: deskUrl(ticket) }, titleOf(ticket))),
      element("p", { class: "flowai-soft" }, ticket.preview),
      inline(marks),
    ),
    cell(ticket.queueName ?? "—"),
    cell(holder(ticket)),
    figure(stopwatch(ticket.openedAt)),
    figure(stopwatch(ticket.unansweredSince)),
    cell(sla(ticket)),
    cell(
      element(
        "div",
        { class: "board-actions" },
        element("a", { ...labelled(gettext("Watch")), href: deskUrl(ticket), target: "_blank" }, icon("visibility")),
        action("front_hand", gettext("Take over"), on.take, ticket.assigneeId === userId),
        action("swap_horiz", gettext("Reassign"), on.transfer),
        action("history", gettext("Audit trail"), on.trail),
      ),
    ),
  );
}
