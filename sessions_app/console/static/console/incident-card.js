import { element } from "../flowai/dom.js";
import { clock } from "../flowai/time.js";
import { incidentUrl } from "./page.js";
import { ago, badge, row, soft } from "./parts.js";
import { counted, explain, fill, number, placeName } from "./words.js";

function trend({ trend: counts, trendFrom }) {
  const highest = Math.max(...counts, 1);
  const bars = counts.map((count) => {
    return element("i", { class: count > 0 && "some", style: `height: ${(100 * count) / highest}%` });
  });
  const label = fill(gettext("New freezes since %(time)s"), { time: clock(trendFrom) });
  const chart = element("div", { class: "console-trend", "aria-hidden": "true" }, bars);
  return element("figure", {}, chart, element("figcaption", { class: "flowai-soft" }, label));
}

function state({ frozen, recent }) {
  if (!frozen) return badge(gettext("Resolved"), "good");
  if (!recent) return badge(gettext("None new in the last 5 min"), "warning");
  return badge(
    counted(ngettext("%(count)s new in the last 5 min", "%(count)s new in the last 5 min", recent), recent),
    "danger",
  );
}

/** As a link it sums the incident up in a list. Otherwise it heads the incident's own page. */
export function incidentCard(incident, { isLink = true } = {}) {
  const { frozen, affected, repaired, failedRepairs: failed } = incident;
  const count = element(
    "div",
    { class: `console-count ${frozen ? "frozen" : ""}` },
    element("strong", {}, number(frozen || affected)),
    frozen ? ngettext("frozen now", "frozen now", frozen) : ngettext("was affected", "were affected", affected),
  );
  const seen = { first: clock(incident.firstSeenAt), last: ago(incident.lastSeenAt) };
  const summary = element(
    "div",
    { class: "console-summary" },
    row(element("h2", { class: "flowai-heading" }, explain(incident)[0]), state(incident)),
    element("p", { class: "console-message" }, incident.message),
    soft(
      [incident.routerName, placeName(incident), incident.actionId || incident.actionType].filter(Boolean).join(" › "),
    ),
    row(
      soft(fill(gettext("First seen %(first)s · last seen %(last)s"), seen)),
      repaired > 0 && badge(counted(ngettext("%(count)s resumed", "%(count)s resumed", repaired), repaired), "good"),
      failed > 0 &&
        badge(counted(ngettext("%(count)s failed repair", "%(count)s failed repairs", failed), failed), "danger"),
    ),
  );
  const attributes = { class: "flowai-card console-incident", href: isLink && incidentUrl(incident.id) };
  return element(isLink ? "a" : "header", attributes, count, summary, trend(incident));
}

export const allClear = () => gettext("No conversation is frozen. When a flow breaks, it shows here at once.");
