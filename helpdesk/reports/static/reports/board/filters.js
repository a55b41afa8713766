import { element } from "../../flowai/dom.js";
import { field } from "../../flowai/ui.js";
import { offer, pairs, select } from "../controls.js";

const TYPING_MS = 300;
const SHOWN = [
  ["people", gettext("Waiting or being served")],
  ["waiting", gettext("Waiting")],
  ["assigned", gettext("Being served")],
  ["breached", gettext("SLA breached")],
  ["ai", gettext("With an AI agent")],
];

/** Fills `form` with the board's controls, as the address has them. Returns a function that sets some of them. */
export function boardFilters(form, layout, onChange) {
  const given = new URLSearchParams(location.search);
  const router = select("routerId", pairs(layout.routers, gettext("All routers")), given.get("routerId"));
  const queue = select("queueId", []);
  const attendant = select("assigneeId", pairs(layout.attendants, gettext("Everyone")), given.get("assigneeId"));
  const search = element("input", { class: "flowai-input", type: "search", name: "q", value: given.get("q") });
  search.placeholder = gettext("Number, contact or tag");
  form.append(
    Object.assign(field(gettext("Router"), router), { hidden: layout.routers.length < 2 }),
    field(gettext("Queue"), queue),
    field(gettext("Attendant"), attendant),
    field(gettext("Tickets"), select("show", SHOWN, given.get("show"))),
    field(gettext("Search"), search),
  );

  function offerQueues(value) {
    const queues = layout.queues.filter(({ routerId }) => !router.value || routerId === router.value);
    offer(queue, pairs(queues, gettext("All queues")), value);
  }

  function set({ queueId = queue.value, ...others }) {
    for (const [name, value] of Object.entries(others)) form.elements[name].value = value;
    offerQueues(queueId);
    onChange();
  }

  let typing;
  form.oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(set, target === search ? TYPING_MS : 0, {});
  };
  form.onsubmit = (event) => event.preventDefault();
  offerQueues(given.get("queueId"));
  return set;
}
