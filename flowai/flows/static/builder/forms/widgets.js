/** What the schema cannot say about a field, known by its name. Any other field gets the control of its type. */

import { fill, freeId, slug } from "../kit.js";
import { store } from "../state/store.js";
import { valueLabel } from "../words.js";
import { anyControl, areaControl, pickControl, textControl } from "./controls.js";

const RARE = new Set([
  ...["id", "title", "conditions", "errorVariable", "errorMessage", "blocking", "errorHandoff", "saveStatusAs"],
  ...["timeoutMs", "acceptStatuses", "optionsFrom", "executeOnEntry", "filename", "extras", "maxAttempts"],
  ...["OptionSpec.description", "aliases"],
]);
const USUAL = new Set([
  ...["OptionSpec.title", "OptionsFrom.id", "OptionsFrom.title", "Branch.conditions", "Validation.errorMessage"],
  ...["Input.timeoutMs", "Endpoint.id", "Tool.id"],
]);

const sibling = ({ form, path }, name) => form.get([...path.slice(0, -1), name]);
const pairs = (list = []) => list.map(({ id, name }) => [id, name]);
const from = (list, nothing) => (field) => pickControl(field, pairs(store.references[list]), nothing);
const plain = (attributes) => (field) => textControl(field, { "data-completes": false, ...attributes });
const variable = plain({ list: "builder-variables" });
const code = (field) =>
  areaControl(field, { class: "flowai-input code", rows: 5, "data-completes": false, spellcheck: "false" });

function ownBlock(field) {
  return pickControl(
    field,
    store.definition.blocks.map((block) => [block.id, block.title || block.id]),
  );
}

function blockOfFlow(field) {
  const flow = store.references.flows.find(({ id }) => id === sibling(field, "flowId"));
  return pickControl(field, pairs(flow?.blocks), gettext("Its first block"));
}

function localeName(tag) {
  return new Intl.DisplayNames([document.documentElement.lang], { type: "language" }).of(tag);
}

export const locales = (current) => [...new Set(["pt-BR", "en", "es", current])].map((tag) => [tag, localeName(tag)]);
export const timezones = (current) =>
  [...new Set([current, "UTC", ...Intl.supportedValuesOf("timeZone")])].map((id) => [id, id]);

/** An option's id is what `{{input}}` holds, so a made-up one gives way to the first real title. */
function optionTitle(field) {
  const { form, path } = field;
  const options = path.slice(0, -2);
  function onchange({ target }) {
    if (!/^option-\d+$/.test(sibling(field, "id")) || !slug(target.value)) return;
    const id = freeId(
      slug(target.value),
      form.get(options).map((option) => option.id),
    );
    form.set([...path.slice(0, -1), "id"], id, { isTyped: true });
    const shown = target.closest(".form").querySelector(".is-id input");
    if (shown) shown.value = id;
  }
  return textControl(field, { onchange, placeholder: sibling(field, "id") });
}

const WIDGETS = {
  flowId: (field) => pickControl(field, pairs(store.flows)),
  initialFlowId: (field) => pickControl(field, pairs(store.flows)),
  blockId: blockOfFlow,
  "Branch.blockId": ownBlock,
  defaultOutput: ownBlock,
  onboardingBlockId: ownBlock,
  defaultExceptionBlockId: ownBlock,
  queueId: from("queues", gettext("Chosen by the rules")),
  agentId: from("agents"),
  toolId: from("tools"),
  endpointId: from("endpoints"),
  locale: (field) => pickControl(field, locales(field.value)),
  timezone: (field) => pickControl(field, timezones(field.value)),
  endReason: (field) => pickControl(field, END_REASONS),
  text: areaControl,
  caption: areaControl,
  errorMessage: areaControl,
  "Tool.description": areaControl,
  "ExecuteScript.source": code,
  "Tool.source": code,
  "Tool.parameters": anyControl,
  "MockedCall.body": code,
  "OptionSpec.title": optionTitle,
  pattern: plain({ class: "flowai-input code" }),
  id: plain(),
  "OptionsFrom.id": textControl,
  variable,
  errorVariable: variable,
};

const END_REASONS = ["completed", "inactivity", "maxMessages", "closed"].map((reason) => [reason, valueLabel(reason)]);

export function widgetFor(field) {
  const { owner, name } = field;
  return (WIDGETS[`${owner}.${name}`] ?? WIDGETS[name] ?? (/^save\w+As$/.test(name) ? variable : null))?.(field);
}

export function isRare({ owner, name }) {
  return !USUAL.has(`${owner}.${name}`) && (RARE.has(name) || RARE.has(`${owner}.${name}`));
}

/** A field that the others make pointless is hidden, unless it holds something. */
export function isRelevant(field) {
  if (field.name === "values") return !/^(not)?exists$/i.test(sibling(field, "comparison"));
  if (field.value !== undefined) return true;
  if (field.name === "pattern") return sibling(field, "rule") === "regex";
  return field.name !== "body" || field.owner === "MockedCall" || (sibling(field, "method") ?? "GET") !== "GET";
}

function newOption(options) {
  const ids = options.map((option) => option.id);
  let count = ids.length + 1;
  while (ids.includes(`option-${count}`)) count++;
  return { id: `option-${count}`, title: fill(gettext("Option %(count)s"), { count }) };
}

/** What a new item of a list begins with, beyond its required fields. */
export function starter(title, siblings) {
  const condition = { comparison: "equals", values: [""] };
  if (title === "OptionSpec") return newOption(siblings);
  if (title === "ChoiceContent") return { options: [newOption([])] };
  return { Condition: condition, Branch: { conditions: [condition] } }[title];
}
