import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { chart, discardCharts } from "./chart.js";
import { remember } from "./controls.js";
import { exportButton } from "./export.js";
import { reportFilters } from "./filters.js";
import { amount, groupLabel } from "./format.js";
import { reportTable } from "./table.js";

const MOST_BARS = 15;
const OVER_TIME = ["day", "week", "month", "hour"];

const layout = JSON.parse(document.getElementById("layout").textContent);
const [form, problem, output, zone] = ["filters", "problem", "report", "zone"].map((id) => document.getElementById(id));
let latest;

function tile({ key, label, unit, definition }, total) {
  return element(
    "article",
    { class: "flowai-card report-tile", "aria-label": label },
    element("h2", {}, label),
    element("p", { class: "flowai-figure" }, amount(total[key], unit)),
    element("p", { class: "flowai-soft" }, definition),
  );
}

function plot({ title, figures: keys, stacked }, results, by) {
  const figures = keys.map((key) => layout.figures.find((figure) => figure.key === key));
  const overTime = OVER_TIME.includes(by);
  const rows = overTime ? results : results.toSorted((a, b) => b[keys[0]] - a[keys[0]]).slice(0, MOST_BARS);
  return chart({
    title: rows.length < results.length ? interpolate(gettext("%s (top %s)"), [title, MOST_BARS]) : title,
    labels: rows.map((row) => groupLabel(row, by)),
    series: figures.map(({ key, label }) => ({ label, values: rows.map((row) => row[key]) })),
    unit: figures[0].unit,
    stacked,
    overTime,
  });
}

function sections(answer, query) {
  const by = query.get("by");
  const files = [[`${layout.api}.csv`, gettext("As in the table")], ...layout.files];
  const heading = element("h2", { class: "flowai-heading" }, gettext("In detail"));
  return [
    element("div", { class: "report-tiles" }, layout.figures.map((figure) => tile(figure, answer.total))),
    element("div", { class: "report-charts" }, layout.charts.map((each) => plot(each, answer.results, by))),
    element(
      "section",
      { class: "flowai-card flowai-stack" },
      element("div", { class: "flowai-row spread" }, heading, exportButton(files, query)),
      reportTable(answer, layout.figures, by, layout.groupings[by]),
    ),
  ];
}

async function load() {
  const query = (latest = remember(form));
  // The other reports open on the same period and filters.
  const shared = new URLSearchParams([...query].filter(([name]) => name !== "by"));
  for (const tab of document.querySelectorAll(".report-tabs a")) tab.search = shared;
  output.ariaBusy = true;
  const answer = await api("GET", `${layout.api}?${query}`).catch((error) => error);
  if (query !== latest) return;
  const failed = answer instanceof Error;
  Object.assign(problem, { hidden: !failed, textContent: answer.message });
  zone.textContent = failed ? "" : interpolate(gettext("Days are in the time zone %s."), [answer.timezone]);
  discardCharts(output);
  output.replaceChildren(...(failed ? [] : sections(answer, query)));
  output.ariaBusy = false;
}

if (form) reportFilters(form, layout, load);
