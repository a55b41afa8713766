import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { dialog, field, toast } from "../flowai/ui.js";
import { dryRun } from "./dry-run.js";
import { button, notice, select } from "./parts.js";

export const asText = (value) => (Array.isArray(value) ? JSON.stringify(value) : (value ?? ""));

function listOrText(text) {
  try {
    return Array.isArray(JSON.parse(text)) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Its `edits()` gives only what was changed, so a value that is shown with a secret masked is never sent back. */
export function variablesEditor(variables = {}) {
  const rows = element("div", { class: "console-variables" });
  const readers = [];

  function add(name, stored) {
    const label = gettext("Variable's name");
    const key = element("input", { class: "flowai-input", placeholder: label, "aria-label": label, value: name });
    const value = element("textarea", { class: "flowai-input", rows: 1, "aria-label": name || gettext("Value") });
    Object.assign(value, { value: asText(stored), placeholder: name ? "" : gettext("Value") });
    key.readOnly = name !== "";
    const shown = value.value;
    readers.push(() => {
      if (name ? value.value === shown : !key.value.trim()) return [];
      return [[name || key.value.trim(), Array.isArray(stored) ? listOrText(value.value) : value.value]];
    });
    rows.append(key, value);
    return key;
  }

  for (const [name, value] of Object.entries(variables)) add(name, value);
  const more = element(
    "div",
    {},
    button(gettext("Add a variable"), () => add("").focus()),
  );
  const node = element("div", { class: "flowai-field" }, element("span", {}, gettext("Variables")), rows, more);
  return Object.assign(node, { edits: () => Object.fromEntries(readers.flatMap((read) => read())) });
}

/** Its `place()` gives the chosen flow's and block's ids. Resolves to nothing if the flows cannot be read. */
export async function placePicker(routerId, firstOptions = []) {
  const flows = await api("GET", `/api/routers/${encodeURIComponent(routerId)}/places`).catch((error) => {
    toast(error.message, "danger");
  });
  if (!flows) return null;
  const picker = select(gettext("Where to go on"), firstOptions);
  for (const flow of flows.results) {
    const options = flow.blocks.map(({ id, name }) =>
      element("option", { value: JSON.stringify([flow.id, id]) }, name),
    );
    picker.append(element("optgroup", { label: flow.name }, options));
  }
  return Object.assign(field(gettext("Where to go on"), picker), { place: () => JSON.parse(picker.value || "[]") });
}

/** Asks how to resume, offers a dry run on the session `sampleId`, and hands the answer to `send`. */
export async function askHowToResume({ title, routerId, sampleId, variables, warnings, send }) {
  const where = await placePicker(routerId, [["", gettext("Retry the step that failed")]]);
  if (!where) return;
  const editor = variablesEditor(variables);
  const how = () => ({ flowId: where.place()[0], currentBlockId: where.place()[1], variables: editor.edits() });
  const trial = dryRun(() => ({ sessionId: sampleId, ...how() }));
  for (const control of [where, editor]) control.addEventListener("input", trial.clear);
  const body = [...warnings.map((text) => notice("warning", text)), where, editor, trial];
  await dialog({ title, body, submit: gettext("Resume"), onSubmit: () => send({ action: "resume", ...how() }) });
}

export function askToDelete({ title, warnings = [], submit = gettext("Delete"), send }) {
  const effect = gettext(
    "Nothing is sent. Tickets are closed, variables are lost, and the next message starts afresh.",
  );
  const body = [...warnings.map((text) => notice("warning", text)), element("p", {}, effect)];
  return dialog({ title, body, submit, onSubmit: () => send({ action: "delete" }) });
}
