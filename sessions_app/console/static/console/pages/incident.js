import { api } from "../../flowai/api.js";
import { element } from "../../flowai/dom.js";
import { bulkButtons, leftOutWarnings } from "../bulk-repair.js";
import { cause } from "../cause.js";
import { dryRun } from "../dry-run.js";
import { FILTERS, filterBar } from "../filters.js";
import { FROZEN_COLUMNS } from "../frozen-columns.js";
import { incidentCard } from "../incident-card.js";
import { given, keepFresh, root, sessionUrl, show, withQuery } from "../page.js";
import { card, link, notice, row, soft, stack } from "../parts.js";
import { repairCard } from "../repair-card.js";
import { Selection } from "../selection.js";
import { pagedList, table } from "../table.js";

const REPAIRS_SHOWN = 3;

const { incidentId } = given;
const [header, repairs, why, fix, selected] = [stack(), stack(), stack(), stack(), row()];
const selection = new Selection(() => {
  showSelected();
  refresh();
});
let incident;

const status = [
  gettext("State"),
  () => [
    ["", gettext("Frozen now")],
    ["all", gettext("All, with their results")],
  ],
];
const filters = filterBar({ status, channelId: FILTERS.channelId }, () => refresh(), given);
const sessions = pagedList(
  (page) => table(given.canChange ? [selection.column(page), ...FROZEN_COLUMNS] : FROZEN_COLUMNS, page),
  () => (incident.frozen ? gettext("No session matches.") : gettext("No session of this incident is frozen.")),
);
const trial = dryRun(() => ({ sessionId: incident.error.sessionId }));
const steps = stack(card(gettext("2. Check the fix"), trial), card(gettext("3. Repair"), fix));
const columns = element("div", { class: "console-columns", hidden: true }, card(gettext("1. What broke"), why), steps);
const toolbar = element("div", { class: "flowai-row spread" }, filters, selected);
root.append(header, repairs, columns, card(gettext("Sessions"), toolbar, sessions));

function started() {
  selection.clear();
  trial.clear();
  refresh();
  root.scrollIntoView({ block: "start" });
}

function wholeIncident() {
  const { routerId, leftOut, error } = incident;
  return { which: { incidentId }, routerId, leftOut, sampleId: error.sessionId };
}

function onlySelected() {
  const sessionIds = [...selection.keys()];
  return {
    ...wholeIncident(),
    which: { incidentId, sessionIds },
    leftOut: selection.leftOut(),
    sampleId: sessionIds[0],
  };
}

function showSelected() {
  show(selected, selection.size > 0 && bulkButtons(selection.size, onlySelected, started));
}

const refresh = keepFresh(async () => {
  const [latest, { results }] = await Promise.all([
    api("GET", `/api/incidents/${incidentId}`),
    api("GET", withQuery("/api/repairs", { incidentId })),
  ]);
  incident = latest;
  const { routerId, error, frozen, leftOut } = incident;
  show(header, incidentCard(incident, { isLink: false }));
  show(repairs, results.slice(0, REPAIRS_SHOWN).map((each, place) => repairCard(each, place === 0)));
  const example = error && link(sessionUrl(error.sessionId), gettext("See one conversation, with its trace"));
  show(why, error && cause(routerId, error), example);
  show(
    fix,
    soft(gettext("Each contact goes on from the step that failed, or from a block you choose. Their tickets close.")),
    leftOutWarnings(leftOut).map((text) => notice("warning", text)),
    results.some(({ finishedAt }) => !finishedAt)
      ? notice("", gettext("A repair is running. You may leave this page."))
      : row(bulkButtons(frozen, wholeIncident, started)),
  );
  [columns.hidden, steps.hidden] = [false, !(frozen && given.canChange)];
  await sessions.load(withQuery("/api/freezes", { ...filters.values, incidentId }));
  showSelected();
}, 15_000);
