import { element } from "../flowai/dom.js";
import { sessionUrl } from "./page.js";
import { badge, link, row, time } from "./parts.js";
import { OBSTACLES, OUTCOMES } from "./words.js";

function state({ outcome, obstacle, isRelapse }) {
  if (outcome) return badge(...OUTCOMES[outcome]);
  const frozen = badge(isRelapse ? gettext("Froze again") : gettext("Frozen"), "danger");
  return row(frozen, obstacle && badge(OBSTACLES[obstacle], "warning"));
}

export const FROZEN_COLUMNS = [
  [gettext("Contact"), (freeze) => link(sessionUrl(freeze.sessionId), freeze.contact)],
  [gettext("Phone"), (freeze) => freeze.phone && `+${freeze.phone}`],
  [gettext("Channel"), (freeze) => freeze.channel],
  [gettext("Cause"), (freeze) => element("span", { class: "console-message" }, freeze.message)],
  [gettext("Froze at"), (freeze) => time(freeze.startedAt)],
  [gettext("State"), state],
];
