import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { clock } from "../flowai/time.js";
import { dialog, toast } from "../flowai/ui.js";
import { given, sessionUrl } from "./page.js";
import { button, heading, link, notice, row, soft } from "./parts.js";
import { pagedList, table } from "./table.js";
import { OUTCOMES, fill, number } from "./words.js";

const RESULT_COLUMNS = [
  [gettext("Contact"), (item) => link(sessionUrl(item.sessionId), item.contact)],
  [gettext("Cause"), (item) => item.detail],
];

const report = (error) => toast(error.message, "danger");

function showResults(repair, outcome) {
  const render = (items) => table(RESULT_COLUMNS.slice(0, items[0].detail ? 2 : 1), items);
  const list = pagedList(render, () => gettext("No session has this result now."));
  list.load(`/api/repairs/${repair.id}/results?outcome=${outcome}`).catch(report);
  dialog({ title: OUTCOMES[outcome][0], body: [list] });
}

function whatItDoes({ action, flowId, blockId }) {
  if (action === "delete") return gettext("Deleting");
  return flowId || blockId ? fill(gettext("Resuming at %(block)s"), { block: blockId || flowId }) : gettext("Retrying");
}

function whatWentWrong({ haltReason }) {
  if (!haltReason) return gettext("Sessions froze again, so the cause is not fixed. They can be repaired once it is.");
  return `${gettext("It stopped by itself, and the other contacts were sent nothing.")} ${haltReason}`;
}

/** A bulk repair's progress. Each count opens the list of its sessions. */
export function repairCard(repair, isLatest) {
  const { outcomes } = repair;
  const total = Object.values(outcomes).reduce((sum, count) => sum + count, 0);
  const done = total - (outcomes.queued ?? 0) - (outcomes.running ?? 0);
  const found = Object.entries(OUTCOMES).filter(([outcome]) => outcomes[outcome]);
  const segments = found
    .filter(([outcome]) => !["queued", "running"].includes(outcome))
    .map(([outcome, [, tone]]) => element("i", { class: tone, style: `width: ${(100 * outcomes[outcome]) / total}%` }));
  const counts = found.map(([outcome, [label, tone]]) => {
    const attributes = { class: `flowai-badge ${tone}`, onclick: () => showResults(repair, outcome) };
    return element("button", attributes, `${label} · ${number(outcomes[outcome])}`);
  });
  const progress = fill(gettext("%(done)s of %(total)s"), { done: number(done), total: number(total) });
  const stage = done === total ? gettext("Repair finished") : whatItDoes(repair);
  const stop = () => api("POST", `/api/repairs/${repair.id}/stop`).catch(report);
  const range = { role: "progressbar", "aria-label": progress, "aria-valuenow": done, "aria-valuemax": total };
  return element(
    "section",
    { class: "flowai-card flowai-stack console-card console-repair", "data-id": repair.id },
    element(
      "div",
      { class: "flowai-row spread" },
      heading(outcomes.stopped ? gettext("Repair stopped") : `${stage}: ${progress}`),
      row(
        soft([repair.username, clock(repair.createdAt)].filter(Boolean).join(" · ")),
        given.canChange && outcomes.queued > 0 && button(gettext("Stop"), stop, "danger"),
      ),
    ),
    element("div", { class: "console-progress", ...range }, segments),
    row(counts),
    isLatest && outcomes.refroze > 0 && notice("danger", whatWentWrong(repair)),
  );
}
