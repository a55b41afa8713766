/** The palette: ready-made blocks, and which of them an existing block most resembles. */

import { fill } from "../kit.js";
import { actionsOf, optionsOf } from "./graph.js";
import { listOf } from "./paths.js";
import { store } from "./store.js";

const text = () => [{ type: "text", text: "" }];
const acting = (action) => () => ({ inputActions: [action] });
const has =
  (...types) =>
  (block) =>
    actionsOf(block).some((action) => types.includes(action.type));
const isOfType = (type) => (block) => block.type === type;

function choice() {
  const options = [1, 2].map((count) => ({
    id: `option-${count}`,
    title: fill(gettext("Option %(count)s"), { count }),
  }));
  return { content: [{ type: "choice", text: "", options }], input: { validation: { rule: "choice" } } };
}

function redirect() {
  const other = store.flows.find((flow) => flow.id !== store.flow.id);
  return { inputActions: [{ type: "redirectToBot", flowId: other?.id }] };
}

const KINDS = {
  message: { label: gettext("Message"), symbol: "chat_bubble", make: () => ({ content: text() }) },
  question: { label: gettext("Question"), symbol: "help", make: () => ({ content: text(), input: {} }) },
  choice: { label: gettext("Buttons"), symbol: "ballot", make: choice },
  condition: {
    label: gettext("Condition"),
    symbol: "alt_route",
    make: () => ({ outputConditions: [{ conditions: [{ comparison: "equals", values: [""] }] }] }),
  },
  variable: { label: gettext("Set a variable"), symbol: "data_object", make: acting({ type: "setContextVariable" }) },
  request: { label: gettext("HTTP request"), symbol: "public", make: acting({ type: "httpCall" }) },
  script: { label: gettext("Script"), symbol: "code", make: acting({ type: "executeScript", source: "" }) },
  redirect: { label: gettext("Go to a flow"), symbol: "subdirectory_arrow_right", make: redirect },
  back: { label: gettext("Return"), symbol: "keyboard_return", make: acting({ type: "returnToFlow" }) },
  person: {
    label: gettext("Attendant"),
    symbol: "support_agent",
    make: () => ({ type: "humanAttendance", content: text() }),
  },
  agent: {
    label: gettext("AI agent"),
    symbol: "neurology",
    make: () => ({ type: "agent", agentId: store.references.agents[0]?.id }),
  },
  end: { label: gettext("Finish"), symbol: "flag", make: () => ({ type: "endAttendance", content: text() }) },
};

const kinds = (tone, ...ids) => ids.map((id) => Object.assign(KINDS[id], { id, tone }));

export const PALETTE = [
  [gettext("Talk"), kinds("talk", "message", "question", "choice")],
  [gettext("Logic"), kinds("logic", "condition", "variable", "request", "script", "redirect", "back")],
  [gettext("Hand over"), kinds("handover", "person", "agent", "end")],
];

const SIGNS = {
  person: isOfType("humanAttendance"),
  agent: isOfType("agent"),
  end: isOfType("endAttendance"),
  choice: (block) => optionsOf(block).length || listOf(block.content).some((item) => item.optionsFrom),
  question: (block) => block.input,
  redirect: has("redirectToBot"),
  back: has("returnToFlow"),
  message: (block) => block.content?.length,
  request: has("httpCall", "callEndpoint", "executeTool"),
  script: has("executeScript"),
  variable: (block) => actionsOf(block).length,
  condition: () => true,
};

export const kindOf = (block) => KINDS[Object.keys(SIGNS).find((id) => SIGNS[id](block))];
