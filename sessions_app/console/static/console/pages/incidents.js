import { element } from "../../flowai/dom.js";
import { FILTERS, filterBar } from "../filters.js";
import { FROZEN_COLUMNS } from "../frozen-columns.js";
import { allClear, incidentCard } from "../incident-card.js";
import { given, keepFresh, root, withQuery } from "../page.js";
import { card, link } from "../parts.js";
import { pagedList, table } from "../table.js";

const status = [
  gettext("State"),
  () => [
    ["", gettext("Open incidents")],
    ["resolved", gettext("Resolved incidents")],
  ],
];
const filters = filterBar({ status, ...FILTERS }, () => refresh());

const incidents = pagedList(
  (page) => page.map((incident) => incidentCard(incident)),
  () => (Object.values(filters.values).some(Boolean) ? gettext("No incident matches.") : allClear()),
);
const matches = pagedList(
  (page) => table(FROZEN_COLUMNS, page),
  () => gettext("No session matches."),
);
const found = Object.assign(card(gettext("Sessions of this contact"), matches), { hidden: true });
const alerts =
  given.canSetAlerts && link("/admin/console/alertrecipients/", gettext("Get alerts by e-mail or webhook"));
root.append(element("div", { class: "flowai-row spread" }, filters, alerts), incidents, found);

const refresh = keepFresh(async () => {
  const { values } = filters;
  await incidents.load(withQuery("/api/incidents", values));
  if (values.search) await matches.load(withQuery("/api/freezes", { ...values, status: values.status && "all" }));
  found.hidden = !values.search;
}, 15_000);
