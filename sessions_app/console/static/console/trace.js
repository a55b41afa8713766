import { element } from "../flowai/dom.js";
import { code, icon, soft } from "./parts.js";
import { fill, placeName } from "./words.js";

const quoted = (text) => `“${text}”`;

const EXITS = {
  condition: gettext("Condition %(number)s leads to %(block)s"),
  global: gettext("Global condition %(number)s leads to %(block)s"),
  default: gettext("The default exit leads to %(block)s"),
  exception: gettext("Falls back to the exception block, %(block)s"),
};

const ACTED = {
  done: ["check_circle", "good", gettext("Ran %(action)s")],
  skipped: ["do_not_disturb_on", "", gettext("Skipped %(action)s: its conditions do not hold")],
  failed: ["error", "danger", gettext("%(action)s failed: %(cause)s")],
};

/** Each gives an icon, a tone and what to show. */
const STEPS = {
  answered: ({ value, isAccepted }) => {
    const text = isAccepted ? gettext("The contact answered %(value)s") : gettext("The answer %(value)s was not valid");
    return ["chat", isAccepted ? "" : "warning", fill(text, { value: quoted(value) })];
  },
  compared: ({ source, comparison, values, holds }) => [
    holds ? "check" : "close",
    holds ? "good" : "",
    element("code", {}, `${quoted(source)} ${comparison} ${values.map(quoted).join(", ")}`.trim()),
    ` → ${holds ? gettext("holds") : gettext("does not hold")}`,
  ],
  called: ({ method, url, status, response }) => [
    "public",
    status >= 400 ? "danger" : "",
    element("details", {}, element("summary", {}, element("code", {}, `${method} ${url} → ${status}`)), code(response)),
  ],
  acted: ({ name, type, outcome, cause }) => {
    const [symbol, tone, text] = ACTED[outcome];
    return [symbol, tone, fill(text, { action: name ? `${name} (${type})` : type, cause })];
  },
  dismissed: (step) => ["smart_toy", "", fill(gettext("The AI agent's turn ended: %(reason)s"), step)],
  left: ({ by, index, blockName }) => {
    return ["subdirectory_arrow_right", "", fill(EXITS[by], { number: index + 1, block: quoted(blockName) })];
  },
};

function line(step) {
  const [symbol, tone, ...text] = STEPS[step.step](step);
  return element("div", { class: `console-step ${tone}` }, icon(symbol), element("div", {}, text));
}

/** The path of one run, block by block. */
export function trace(blocks) {
  if (!blocks.length) return soft(gettext("This run entered no block."));
  const items = blocks.map((block) => element("li", {}, element("h3", {}, placeName(block)), block.steps.map(line)));
  return element("ol", { class: "console-trace" }, items);
}
