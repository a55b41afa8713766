export const fill = (text, values) => interpolate(text, values, true);
export const number = (count) => count.toLocaleString(document.documentElement.lang);
export const counted = (text, count) => fill(text, { count: number(count) });
export const placeName = ({ flowName, blockName }) => [flowName, blockName].filter(Boolean).join(" › ");

export const PHASES = {
  inputActions: gettext("On entering the block"),
  content: gettext("While writing the block's messages"),
  outputActions: gettext("On leaving the block"),
  outputConditions: gettext("While choosing the next block"),
  navigation: gettext("On the way to the next block"),
  agent: gettext("While the AI agent was answering"),
};

/** What became of a frozen session, and its tone. */
export const OUTCOMES = {
  resumed: [gettext("Resumed"), "good"],
  deleted: [gettext("Deleted"), "good"],
  refroze: [gettext("Froze again"), "danger"],
  refused: [gettext("Could not be repaired"), "danger"],
  attended: [gettext("Left out: an attendant is answering"), "warning"],
  windowClosed: [gettext("Left out: the 24 h window has closed"), "warning"],
  released: [gettext("Released in another way"), ""],
  expired: [gettext("Expired"), ""],
  stopped: [gettext("Stopped before its turn"), ""],
  running: [gettext("Running"), ""],
  queued: [gettext("Waiting for its turn"), ""],
};

export const OBSTACLES = {
  attended: gettext("An attendant is answering"),
  windowClosed: gettext("The 24 h window has closed"),
};

/** A headline and a piece of advice for a kind of error. */
export function explain({ kind, phase }) {
  if (phase === "agent") {
    return [gettext("An AI agent cannot answer"), gettext("Check the agent and its provider's key and credit.")];
  }
  if (["httpStatus", "httpTimeout", "httpConnection"].includes(kind)) {
    return [
      kind === "httpStatus" ? gettext("An API answers with an error") : gettext("An API does not answer"),
      gettext("If the API was down, there is nothing to change: check that it is back, then resume."),
    ];
  }
  if (kind.startsWith("script")) {
    return [gettext("A script fails"), gettext("Fix the script and publish, or resume with the variables it needs.")];
  }
  const advice = gettext("Fix the flow and publish it, or resume at another block.");
  if (kind.startsWith("http")) return [gettext("An API call cannot be made"), advice];
  if (kind.startsWith("missing")) return [gettext("The flow refers to something that does not exist"), advice];
  if (["loop", "tooManyHops"].includes(kind)) return [gettext("The flow goes round in circles"), advice];
  return [gettext("The flow cannot go on"), advice];
}
