import { element } from "../../flowai/dom.js";
import { amount } from "../format.js";
import { reconcile, stopwatch } from "./live.js";

const container = document.getElementById("board-totals");

function tile({ label, value, since, href, isAlarming }) {
  return element(
    "a",
    { class: `flowai-card report-tile ${isAlarming ? "danger" : ""}`, href },
    element("h2", {}, label),
    element("p", { class: "flowai-figure" }, value === undefined ? stopwatch(since) : amount(value)),
  );
}

/** Each figure links to the tickets that it counts, inside the router and the queue of `scope`. */
export function showTotals(total, scope = {}) {
  const link = (show) => `${container.dataset.board}?${new URLSearchParams({ ...scope, show })}`;
  const tiles = [
    { label: gettext("Waiting"), value: total.waiting, href: link("waiting") },
    { label: gettext("Longest wait"), since: total.waitingSince, href: link("waiting") },
    { label: gettext("Being served"), value: total.assigned, href: link("assigned") },
    { label: gettext("SLA breached"), value: total.breached, href: link("breached"), isAlarming: total.breached > 0 },
    { label: gettext("With an AI agent"), value: total.withAgent, href: link("ai") },
    {
      label: gettext("Attendants online"),
      value: total.online,
      href: link("people"),
      isAlarming: total.waiting > 0 && !total.online,
    },
  ];
  reconcile(container, tiles, tile);
}
