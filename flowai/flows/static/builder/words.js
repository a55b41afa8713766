/** What the flow language's names are called on screen. A name that is not here is spelt out from itself. */

import { listOf } from "./state/paths.js";
import { store } from "./state/store.js";

const TYPES = {
  standard: [gettext("Standard"), "chat_bubble"],
  humanAttendance: [gettext("Attendant"), "support_agent"],
  agent: [gettext("AI agent"), "neurology"],
  endAttendance: [gettext("Finish"), "flag"],
  text: [gettext("Text"), "notes"],
  choice: [gettext("Buttons"), "ballot"],
  image: [gettext("Image"), "image"],
  audio: [gettext("Audio"), "mic"],
  video: [gettext("Video"), "movie"],
  document: [gettext("Document"), "description"],
  link: [gettext("Link"), "link"],
  location: [gettext("Location"), "location_on"],
  template: [gettext("WhatsApp template"), "approval"],
  typing: [gettext("Typing pause"), "more_horiz"],
  setContextVariable: [gettext("Set a variable"), "data_object"],
  setContactContext: [gettext("Remember on the contact"), "contact_page"],
  setContact: [gettext("Set name or e-mail"), "person_edit"],
  trackEvent: [gettext("Track an event"), "monitoring"],
  executeScript: [gettext("Script"), "code"],
  httpCall: [gettext("HTTP request"), "public"],
  callEndpoint: [gettext("Call an endpoint"), "api"],
  executeTool: [gettext("Run a tool"), "construction"],
  redirectToBot: [gettext("Go to a flow"), "subdirectory_arrow_right"],
  returnToFlow: [gettext("Return to the previous flow"), "keyboard_return"],
};

const FIELDS = {
  acceptStatuses: gettext("Other statuses to accept"),
  action: gettext("Action"),
  address: gettext("Address"),
  agentId: gettext("AI agent"),
  aliases: gettext("Other words that pick it"),
  arguments: gettext("Arguments"),
  blockId: gettext("Block"),
  "Branch.blockId": gettext("Then go to"),
  blocking: gettext("Stop if it fails"),
  body: gettext("Body"),
  caption: gettext("Caption"),
  category: gettext("Category"),
  comparison: gettext("Comparison"),
  conditions: gettext("Only if"),
  "Branch.conditions": gettext("If"),
  config: gettext("Constants"),
  content: gettext("Messages"),
  context: gettext("Context"),
  defaultExceptionBlockId: gettext("When nothing else applies, go to"),
  defaultOutput: gettext("Otherwise go to"),
  description: gettext("Description"),
  durationMs: gettext("Duration"),
  email: gettext("E-mail"),
  endpointId: gettext("Endpoint"),
  error: gettext("Or fail with this error"),
  errorHandoff: gettext("Hand to a person if it fails"),
  errorMessage: gettext("Error message"),
  errorVariable: gettext("Save the error as"),
  executeOnEntry: gettext("Run the block at once"),
  extras: gettext("Extra data"),
  filename: gettext("File name"),
  flowId: gettext("Flow"),
  globalConditions: gettext("At any question"),
  headers: gettext("Headers"),
  id: gettext("Id"),
  initialFlowId: gettext("Conversations start in"),
  input: gettext("Wait for an answer"),
  inputActions: gettext("Actions on entering"),
  inputTimeout: gettext("End after a silence of"),
  key: gettext("Key"),
  label: gettext("Button's label"),
  language: gettext("Language"),
  latitude: gettext("Latitude"),
  locale: gettext("Language"),
  longitude: gettext("Longitude"),
  maxAttempts: gettext("Attempts"),
  maxMessages: gettext("Most answers"),
  method: gettext("Method"),
  name: gettext("Name"),
  onboardingBlockId: gettext("First block"),
  options: gettext("Options"),
  optionsFrom: gettext("Take options from a list"),
  outputActions: gettext("Actions on leaving"),
  outputConditions: gettext("Conditions"),
  parameters: gettext("Parameters"),
  "Tool.parameters": gettext("Parameters (JSON Schema)"),
  params: gettext("Parameters"),
  pattern: gettext("Regular expression"),
  phoneNumber: gettext("Phone"),
  position: gettext("Position"),
  priority: gettext("Priority"),
  queueId: gettext("Queue"),
  rule: gettext("The answer must be"),
  saveInputAs: gettext("Save the answer as"),
  saveResponseAs: gettext("Save the response as"),
  saveResultAs: gettext("Save the result as"),
  saveStatusAs: gettext("Save the status as"),
  sessionExpiryMs: gettext("Forget a silent contact after"),
  sessionHistoryLimit: gettext("Stops kept in the history"),
  settings: gettext("Settings"),
  source: gettext("JavaScript"),
  "Condition.source": gettext("What to compare"),
  "OptionsFrom.source": gettext("JSON list"),
  status: gettext("Status"),
  summary: gettext("Summary"),
  tags: gettext("Tags"),
  text: gettext("Text"),
  timeoutMs: gettext("Give up after"),
  timezone: gettext("Time zone"),
  title: gettext("Title"),
  toolId: gettext("Tool"),
  type: gettext("Type"),
  url: gettext("URL"),
  validation: gettext("Validate the answer"),
  value: gettext("Value"),
  values: gettext("Values"),
  variable: gettext("Variable"),
};

const VALUES = {
  equals: gettext("equals"),
  notEquals: gettext("does not equal"),
  contains: gettext("contains"),
  notContains: gettext("does not contain"),
  startsWith: gettext("starts with"),
  endsWith: gettext("ends with"),
  greaterThan: gettext("is greater than"),
  greaterThanOrEquals: gettext("is at least"),
  lessThan: gettext("is less than"),
  lessThanOrEquals: gettext("is at most"),
  matches: gettext("matches the pattern"),
  approximateTo: gettext("is close to"),
  exists: gettext("has a value"),
  notExists: gettext("is empty"),
  text: gettext("Any text"),
  number: gettext("A number"),
  date: gettext("A date"),
  email: gettext("An e-mail address"),
  phone: gettext("A phone number"),
  cpf: "CPF",
  cnpj: "CNPJ",
  cep: "CEP",
  regex: gettext("In a pattern"),
  choice: gettext("One of the options"),
  media: gettext("A file"),
  location: gettext("A location"),
  completed: gettext("Completed"),
  inactivity: gettext("The contact went silent"),
  maxMessages: gettext("It reached its most answers"),
  closed: gettext("Closed by a supervisor"),
};

function speltOut(name) {
  const words = String(name).replace(/([a-z])([A-Z])/g, (_, before, letter) => `${before} ${letter.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const typeLabel = (type) => TYPES[type]?.[0] ?? speltOut(type);
export const typeSymbol = (type) => TYPES[type]?.[1] ?? "bolt";
export const fieldLabel = (name, owner) => FIELDS[`${owner}.${name}`] ?? FIELDS[name] ?? speltOut(name);
export const valueLabel = (value) => VALUES[value] ?? speltOut(value);

export const nameIn = (list, id) => list?.find((item) => item.id === id)?.name ?? id;

/** A block's title, with its flow's name unless that is the open one. */
export function placeName({ flowId, blockId }) {
  const flow = store.references.flows.find(({ id }) => id === flowId);
  const block = blockId ? nameIn(flow?.blocks, blockId) : gettext("Start");
  return flowId === store.flow.id ? block : `${flow?.name ?? flowId} › ${block}`;
}

export function conditionsInWords(conditions) {
  const inWords = ({ source = "{{input}}", comparison, values }) => {
    const shown = /^(not)?exists$/i.test(comparison) ? [] : [values ?? []].flat();
    return `${source} ${valueLabel(comparison)} ${shown.join(", ")}`.trim();
  };
  return listOf(conditions).map(inWords).join(" & ") || gettext("Always");
}

/** An action, a message, an option or a condition in one line. */
export function inBrief(item) {
  if (item.comparison) return conditionsInWords([item]);
  if (!item.type) return item.conditions ? conditionsInWords(item.conditions) : String(item.title || item.id);
  const flow = item.flowId && nameIn(store.references.flows, item.flowId);
  const setting = item.variable && `{{${item.variable}}} = ${typeof item.value === "string" ? item.value : "…"}`;
  const subject =
    item.title || item.text || setting || item.url || item.toolId || item.endpointId || flow || item.source;
  return String(subject || [typeLabel(item.type), item.key ?? item.category].filter(Boolean).join(": "));
}
