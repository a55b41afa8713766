import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { dialog, field } from "../flowai/ui.js";
import { fill, input, newClientId, option, select, show } from "./parts.js";

const HOUR_MS = 3_600_000;
const STATUSES = { online: gettext("Online"), paused: gettext("Paused"), offline: gettext("Offline") };

export async function transferDialog(view, ticket) {
  const { queues, attendants } = await api("GET", `${view.url}/destinations`);
  const isAi = ticket.kind === "ai";
  const queueOptions = queues.map(({ id, name, isStaffed }) => {
    return option(id, isStaffed ? name : `${name} · ${gettext("nobody online")}`, id === ticket.queueId);
  });
  const people = attendants
    .filter(({ id }) => id !== ticket.assigneeId)
    .map(({ id, name, status, openTickets, capacity }) => {
      return option(id, `${name} · ${STATUSES[status]} · ${openTickets} / ${capacity}`);
    });
  const note = element("textarea", { class: "flowai-input", name: "note", rows: 2 });
  dialog({
    title: isAi ? gettext("Hand to a person") : gettext("Transfer"),
    body: [
      field(gettext("Queue"), select("queue", [isAi && option("", gettext("By the rules")), ...queueOptions])),
      field(gettext("Attendant"), select("person", [option("", gettext("Whoever is next")), ...people])),
      !isAi && field(gettext("Private note"), note),
    ],
    submit: gettext("Transfer"),
    async onSubmit(form) {
      const [queueId, assigneeId] = [form.get("queue") || null, Number(form.get("person")) || null];
      if (isAi) return view.send("POST", "/handoff", { presetQueueId: queueId, presetUserId: assigneeId });
      const isSameQueue = assigneeId && queueId === ticket.queueId;
      const body = { queueId: isSameQueue ? null : queueId, assigneeId, note: note.value };
      await view.sendAndLeave("/transfer", body, gettext("Ticket #%(number)s was transferred."));
    },
  });
}

export async function closeDialog(view, ticket) {
  const { flows } = await api("GET", `${view.url}/destinations`);
  const block = select("block");
  const blockField = field(gettext("Block"), block);
  const flowOptions = flows.map(({ id, name }) => option(id, name));
  const flow = select("flow", [option("", gettext("Where the flow goes on")), ...flowOptions]);
  flow.onchange = () => {
    const blocks = flows[flow.selectedIndex - 1]?.blocks ?? [];
    show(block, option("", gettext("The first block")), blocks.map(({ id, title }) => option(id, title ?? id)));
    blockField.hidden = !flow.value;
  };
  flow.onchange();
  const choices = [...new Set([...ticket.tags, ...ticket.suggestedTags])].map((tag) => {
    const has = ticket.tags.includes(tag);
    const box = element("input", { type: "checkbox", name: "tag", value: tag, checked: has, disabled: has });
    return element("label", { class: "desk-chip" }, box, tag);
  });
  dialog({
    title: fill(gettext("Close ticket #%(number)s"), ticket),
    body: [
      field(
        ticket.requiresTag ? gettext("Tags (at least one is required)") : gettext("Tags"),
        input("more", { placeholder: gettext("Separated by commas"), autofocus: true }),
      ),
      choices.length > 0 && element("div", { class: "flowai-row" }, choices),
      ticket.session && field(gettext("Then send the contact to"), flow),
      blockField,
    ],
    submit: gettext("Close ticket"),
    onSubmit(form) {
      const tags = [...form.getAll("tag"), ...form.get("more").split(",")].filter((tag) => tag.trim());
      const jumpTarget = flow.value ? { flowId: flow.value, blockId: block.value || null } : null;
      return view.sendAndLeave("/close", { tags, jumpTarget }, gettext("Ticket #%(number)s was closed."));
    },
  });
}

export function snoozeDialog(view) {
  const morning = new Date(Date.now() + 24 * HOUR_MS).setHours(9, 0, 0, 0);
  const presets = [
    [Date.now() + HOUR_MS, gettext("In an hour")],
    [Date.now() + 4 * HOUR_MS, gettext("In four hours")],
    [morning, gettext("Tomorrow at 9:00")],
    ["", gettext("Another time")],
  ];
  const when = select("when", presets.map(([ms, label]) => option(ms, label)));
  const exact = input("exact", { type: "datetime-local", hidden: true, "aria-label": gettext("Another time") });
  when.onchange = () => Object.assign(exact, { hidden: Boolean(when.value), required: !when.value });
  dialog({
    title: gettext("Snooze"),
    body: [field(gettext("Wake the ticket"), when), exact],
    submit: gettext("Snooze"),
    onSubmit: () => view.send("POST", "/snooze", { until: new Date(Number(when.value) || exact.value) }),
  });
}

export function attachDialog(view, file) {
  const clientId = newClientId();
  const src = file.type.startsWith("image/") && URL.createObjectURL(file);
  dialog({
    title: fill(gettext("Send %(name)s"), { name: file.name }),
    body: [src && element("img", { class: "desk-upload", src, alt: "" }), field(gettext("Caption"), input("caption"))],
    submit: gettext("Send"),
    onSubmit(form) {
      form.set("file", file);
      form.set("clientId", clientId);
      return view.send("POST", "/files", form);
    },
  }).then(() => src && URL.revokeObjectURL(src));
}
