import { button, div, element, fill, icon, soft, span } from "../kit.js";
import { goTo } from "../state/drafts.js";
import { placeName, typeLabel, valueLabel } from "../words.js";

const OUTCOMES = { done: ["check", "good"], skipped: ["block", ""], failed: ["close", "danger"] };

const line = (symbol, tone, text) => div(`trace-line ${tone}`, icon(symbol), span("", text));
const verdict = (isGood) => (isGood ? OUTCOMES.done : ["close", ""]);

function traceLine(step) {
  switch (step.step) {
    case "visited":
      return button(placeName(step), () => goTo(step), { kind: "trace-block" });
    case "answered":
      return line(...verdict(step.isAccepted), fill(gettext("Answer: %(value)s"), step));
    case "compared":
      return line(...verdict(step.holds), `“${step.source}” ${valueLabel(step.comparison)} ${step.values.join(", ")}`);
    case "called":
      return line("public", "", `${step.method} ${step.url} → ${step.status}`);
    case "acted":
      return line(...OUTCOMES[step.outcome], [typeLabel(step.type), step.cause].filter(Boolean).join(": "));
    default:
      return null;
  }
}

export function traceView(simulation) {
  const runs = (simulation?.steps ?? []).map((step) => div("trace-run", step.trace.map(traceLine)));
  return runs.length ? runs : soft(gettext("Each block, condition and action appears here as it runs."));
}

export function variablesView(simulation) {
  const { name, email, context = {} } = simulation?.contact ?? {};
  const ofContact = [
    ["contact.name", name],
    ["contact.email", email],
  ].filter(([, value]) => value);
  const ofContext = Object.entries(context).map(([key, value]) => [`contact.context.${key}`, value]);
  const rows = [...Object.entries(simulation?.variables ?? {}), ...ofContact, ...ofContext].flatMap(([key, value]) => [
    element("dt", {}, span("token", key)),
    element("dd", {}, typeof value === "string" ? value : JSON.stringify(value)),
  ]);
  return rows.length ? element("dl", { class: "variables" }, rows) : soft(gettext("No variable is set yet."));
}

/** The blocks and edges that a simulation went through, for the canvas to light. */
export function pathOf({ steps }) {
  const [visits, ways] = [[], []];
  let answer;
  for (const step of steps.flatMap(({ trace }) => trace)) {
    if (step.step === "visited") {
      if (!visits.length) ways.push({ flowId: step.flowId, way: "onboarding", target: step.blockId });
      visits.push(step);
      answer = undefined;
    }
    if (step.step === "answered") answer = step.value;
    if (step.step === "left") {
      const way = step.index === null ? step.by : `${step.by}:${step.index}`;
      ways.push({ ...visits.at(-1), way, target: step.blockId, answer });
    }
  }
  return { visits, ways, flowId: visits.at(-1)?.flowId, blockId: visits.at(-1)?.blockId };
}
