import { element } from "../flowai/dom.js";
import { clock } from "../flowai/time.js";
import { asText } from "./forms.js";
import { incidentUrl } from "./page.js";
import { badge, link, row, soft, time } from "./parts.js";
import { OUTCOMES, fill } from "./words.js";

export function bubble({ direction, label, text, status, author, createdAt }) {
  const note = element("small", {}, [author, clock(createdAt), status].filter(Boolean).join(" · "));
  return element("div", { class: `flowai-bubble ${direction}` }, label && soft(label), element("p", {}, text), note);
}

export function earlierError({ message, occurredAt, outcome, incidentId }) {
  const summary = row(time(occurredAt), outcome && badge(...OUTCOMES[outcome]));
  return element("div", {}, summary, link(incidentUrl(incidentId), message));
}

export function change({ username, action, createdAt, before, after }) {
  const from = `${before.flowId} › ${before.blockId ?? "—"}`;
  const to = after && `${after.reachedFlowId ?? after.flowId} › ${after.reachedBlockId ?? after.blockId ?? "—"}`;
  const edits = Object.entries(after?.variables ?? {}).map(([name, value]) => {
    return soft(`${name}: “${asText(before.variables[name])}” → “${asText(value)}”`);
  });
  return element(
    "div",
    { class: "console-change" },
    row(time(createdAt), element("strong", {}, username), action),
    to && to !== from && soft(`${from} → ${to}`),
    edits,
    after?.reachedBlockId && after.error && soft(fill(gettext("It froze: %(error)s"), after)),
  );
}
