import { element } from "../flowai/dom.js";
import { amount } from "./format.js";

// They can be told apart on both themes, and with any common colour blindness.
const COLOURS = ["#0d9488", "#f59e0b", "#818cf8", "#e11d48", "#94a3b8"];
const ROUND_SECONDS = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 18_000, 36_000, 72_000, 180_000, 360_000];
const LABEL_CHARS = 28;

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;

const themed = (name) => () => getComputedStyle(document.body).getPropertyValue(name);
new MutationObserver(() => Object.values(Chart.instances).forEach((each) => each.update("none"))).observe(
  document.documentElement,
  { attributeFilter: ["class"] },
);

function valueAxis(series, unit, stacked) {
  const highest = Math.max(...series.flatMap(({ values }) => values)) * (stacked ? series.length : 1);
  const stepSize = unit === "seconds" ? ROUND_SECONDS.find((step) => step * 6 >= highest) : undefined;
  const precision = unit === "count" ? 0 : undefined;
  const callback = (value) => amount(value, unit);
  return {
    stacked,
    beginAtZero: true,
    max: unit === "percent" ? 100 : undefined,
    border: { display: false },
    grid: { color: themed("--line") },
    ticks: { color: themed("--text-soft"), maxTicksLimit: 7, maxRotation: 0, precision, stepSize, callback },
  };
}

function labelAxis(labels, stacked, overTime) {
  const callback = (index) => labels[index].slice(0, LABEL_CHARS) + (labels[index].length > LABEL_CHARS ? "…" : "");
  const ticks = { color: themed("--text-soft"), maxRotation: 0, autoSkip: overTime, autoSkipPadding: 16, callback };
  return { stacked, grid: { display: false }, ticks };
}

/** A card with a chart of `series`, each a `label` and its `values`. Time runs to the right, and other groups down. */
export function chart({ title, labels, series, unit, stacked, overTime }) {
  const heading = element("h2", { class: "flowai-heading" }, title);
  if (!series.some(({ values }) => values.some((value) => (unit === "count" ? value : value != null)))) {
    const nothing = element("p", { class: "report-plot flowai-soft" }, gettext("Nothing to show for this period."));
    return element("section", { class: "flowai-card" }, heading, nothing);
  }
  const canvas = element("canvas", { role: "img", "aria-label": title });
  const axes = [labelAxis(labels, stacked, overTime), valueAxis(series, unit, stacked)];
  const [x, y] = overTime ? axes : axes.reverse();
  const datasets = series.map(({ label, values }, index) => {
    return { label, data: values, backgroundColor: COLOURS[index], borderColor: COLOURS[index] };
  });
  const plot = element("div", { class: "report-plot" }, canvas);
  if (!overTime) plot.style.height = `${labels.length * (stacked ? 1.75 : 0.75 + series.length * 0.6) + 5}rem`;
  const legendLabels = { color: themed("--text"), usePointStyle: true, pointStyle: "circle", boxHeight: 7 };
  new Chart(canvas, {
    type: overTime && ["seconds", "percent"].includes(unit) ? "line" : "bar",
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: overTime ? "x" : "y",
      interaction: { mode: "index", intersect: false, axis: overTime ? "x" : "y" },
      datasets: { bar: { borderRadius: 3, maxBarThickness: 32 }, line: { borderWidth: 2, pointRadius: 2.5, clip: 6 } },
      scales: { x, y },
      plugins: {
        legend: { display: series.length > 1, align: "end", labels: legendLabels },
        tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${amount(raw, unit)}` } },
      },
    },
  });
  return element("section", { class: "flowai-card" }, heading, plot);
}

/** Call it before removing charts from the page, or Chart.js keeps them. */
export function discardCharts(container) {
  container.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas).destroy());
}
