import { div, element, icon, span } from "../kit.js";
import { actionsOf, exitsOf, exitsOfStart } from "../state/graph.js";
import { kindOf } from "../state/kinds.js";
import { listOf } from "../state/paths.js";
import { store } from "../state/store.js";
import { conditionsInWords, inBrief, nameIn, typeSymbol, valueLabel } from "../words.js";

const MAX_SHOWN_CHARS = 240;

/** Text with its `{{tokens}}` set off. */
export function withTokens(text) {
  const parts = String(text).split(/\{\{([^{}]*)\}\}/);
  return parts.map((part, index) => (index % 2 ? span("token", part) : part));
}

const line = (symbol, text, kind = "") => div(`card-line ${kind}`, icon(symbol), span("text", withTokens(text)));
const actionLine = (action) => line(typeSymbol(action.type), inBrief(action), "action");

function exitRow(exit, label, kind = "") {
  const port = element("span", { class: `port ${exit.target ? "joined" : ""}`, title: gettext("Drag to a block") });
  const text = span("text", withTokens(label));
  return element("div", { class: `card-exit ${kind}`, "data-exit": exit.key }, text, port);
}

function contentRows(item) {
  if (!["text", "choice"].includes(item.type)) return line(typeSymbol(item.type), inBrief(item), "bubble");
  const text = String(item.text ?? "").slice(0, MAX_SHOWN_CHARS);
  const bubble = div(
    `card-bubble ${text ? "" : "blank"}`,
    span("text", withTokens(text || gettext("Click to write…"))),
  );
  return [bubble, item.optionsFrom && line("list", item.optionsFrom.source ?? "")];
}

function stopRow(block) {
  const { queues, agents } = store.references;
  if (block.type === "agent") return line("neurology", nameIn(agents, block.agentId) ?? "…", "stop");
  if (block.type === "humanAttendance") {
    return line("support_agent", nameIn(queues, block.queueId) ?? gettext("Queue chosen by the rules"), "stop");
  }
  if (!block.input) return null;
  const { validation, saveInputAs } = block.input;
  const answer = validation?.rule ? valueLabel(validation.rule) : gettext("Any answer");
  return line("keyboard", saveInputAs ? `${answer} → {{${saveInputAs}}}` : answer, "stop");
}

function onwardLabel(block, exits) {
  if (exits.length > 1) return gettext("Otherwise");
  return actionsOf(block).some((action) => action.type === "redirectToBot") ? gettext("On return") : gettext("Then");
}

const heading = (symbol, title) => div("card-title", icon(symbol), span("text", title));

export function blockCard(block) {
  const [exits, kind] = [exitsOf(block), kindOf(block)];
  const rows = [
    heading(kind.symbol, block.title || block.id),
    listOf(block.inputActions).map(actionLine),
    listOf(block.content).flatMap(contentRows),
    exits.filter((exit) => exit.option).map((exit) => exitRow(exit, exit.option.title || exit.option.id, "option")),
    stopRow(block),
    listOf(block.outputActions).map(actionLine),
    exits.filter((exit) => exit.branch).map((exit) => exitRow(exit, conditionsInWords(exit.branch.conditions))),
    exits.filter((exit) => exit.key === "default").map((exit) => exitRow(exit, onwardLabel(block, exits), "onward")),
  ];
  return { exits, rows, tone: kind.tone, label: block.title || block.id };
}

export function startCard(definition) {
  const exits = exitsOfStart(definition);
  const labels = { onboarding: gettext("First message"), exception: gettext("When nothing else applies") };
  const row = (exit) => exitRow(exit, labels[exit.key] ?? conditionsInWords(exit.branch.conditions));
  return {
    exits,
    rows: [heading("play_circle", gettext("Start")), exits.map(row)],
    tone: "start",
    label: gettext("Start"),
  };
}
