// What a supervisor can do to a stay. Each resolves to whether it was done.
import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { dialog, field } from "../flowai/ui.js";

const options = (blank, items, label) => [
  element("option", { value: "" }, blank),
  ...items.map((item) => element("option", { value: item.id }, label(item))),
];
const select = (name, children) => element("select", { class: "flowai-input", name }, children);
const named = (item) => item.name;

export async function handOff(ticketId) {
  const { queues, attendants } = await api("GET", `/api/tickets/${ticketId}/destinations`);
  return dialog({
    title: gettext("Hand to a person"),
    body: [
      field(gettext("Queue"), select("queue", options(gettext("By the distribution rules"), queues, named))),
      field(gettext("Attendant"), select("user", options(gettext("Whoever is free"), attendants, named))),
    ],
    submit: gettext("Hand over"),
    onSubmit: (form) =>
      api("POST", `/api/tickets/${ticketId}/handoff`, {
        presetQueueId: form.get("queue") || null,
        presetUserId: form.get("user") || null,
      }),
  });
}

export async function close(ticketId) {
  const { flows } = await api("GET", `/api/tickets/${ticketId}/destinations`);
  const flow = select("flow", options(gettext("After the agent's block"), flows, named));
  const block = select("block", []);
  flow.onchange = () => {
    const blocks = flows.find(({ id }) => id === flow.value)?.blocks ?? [];
    block.replaceChildren(...options(gettext("Its first block"), blocks, (item) => item.title || item.id));
    block.disabled = !flow.value;
  };
  flow.onchange();
  return dialog({
    title: gettext("End the agent's stay"),
    body: [field(gettext("Where the flow goes on"), flow), field(gettext("Block"), block)],
    submit: gettext("End the stay"),
    onSubmit: () =>
      api("POST", `/api/tickets/${ticketId}/close`, {
        jumpTarget: flow.value ? { flowId: flow.value, blockId: block.value || null } : null,
      }),
  });
}
