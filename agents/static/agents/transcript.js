// A stay's messages, tool calls and figures, as the playground and the live page both show them.
import { element } from "../flowai/dom.js";

const language = document.documentElement.lang;
const MOODS = {
  negative: [gettext("Negative"), "danger"],
  neutral: [gettext("Neutral"), ""],
  positive: [gettext("Positive"), "good"],
};

export const amount = (count) => count.toLocaleString(language);

export function seconds(ms) {
  const unit = { style: "unit", unit: "second", unitDisplay: "narrow", maximumFractionDigits: 1 };
  return ms == null ? "–" : (ms / 1000).toLocaleString(language, unit);
}

export function mood(sentiment, withLabel = true) {
  if (!sentiment) return "–";
  const [label, tone] = MOODS[sentiment.label];
  const score = sentiment.score.toLocaleString(language, { maximumFractionDigits: 1, signDisplay: "exceptZero" });
  return element("span", { class: `flowai-badge ${tone}`, title: label }, withLabel ? `${label} ${score}` : score);
}

/** The children of a `dl`, from pairs of a label and a value. */
export const figures = (...pairs) =>
  pairs.map(([label, value]) => element("div", {}, element("dt", {}, label), element("dd", {}, value)));

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function code(label, text) {
  const value = parsed(text);
  const shown = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  const heading = element("p", { class: "flowai-soft" }, label);
  return element("div", {}, heading, element("pre", { class: "flowai-code" }, shown));
}

function call(message, key, isOpen) {
  const hasFailed = Boolean(parsed(message.output)?.error);
  const summary = element(
    "summary",
    {},
    element("span", { class: "material-symbols-outlined", "aria-hidden": "true" }, "construction"),
    element("code", {}, message.name),
    element("span", { class: "flowai-soft" }, message.arguments),
    hasFailed && element("span", { class: "flowai-badge danger" }, gettext("Failed")),
  );
  const output = message.output && code(gettext("Output"), message.output);
  const details = [code(gettext("Arguments"), message.arguments), output];
  return element("details", { class: "agents-call", "data-key": key, open: isOpen }, summary, details);
}

function bubble(message) {
  const isContacts = message.role === "user";
  const guardrail = message.guardrail && interpolate(gettext("Guardrail: %s"), [message.guardrail]);
  const look = `flowai-bubble ${isContacts ? "in" : "out"} ${isContacts && guardrail ? "blocked" : ""}`;
  const footer = guardrail || message.agentId;
  return element("div", { class: look }, element("p", {}, message.content), footer && element("small", {}, footer));
}

export const aside = (text) => element("p", { class: "agents-aside" }, text);

/** Redraws `list`, keeping the calls that are unfolded, and its place unless it was at the end. */
export function drawTranscript(list, messages, ...after) {
  const unfolded = new Set([...list.querySelectorAll("details[open]")].map((node) => node.dataset.key));
  const { scrollTop } = list;
  const wasAtEnd = list.scrollHeight - scrollTop - list.clientHeight < 40;
  const nodes = messages.flatMap((message, index) => {
    const key = `${index} ${message.callId}`;
    if (message.role !== "tool") return message.phase === "commentary" ? aside(message.content) : bubble(message);
    return [call(message, key, unfolded.has(key)), ...(message.content ? [bubble(message)] : [])];
  });
  list.replaceChildren(...nodes, ...after.filter(Boolean));
  list.scrollTop = wasAtEnd ? list.scrollHeight : scrollTop;
}
