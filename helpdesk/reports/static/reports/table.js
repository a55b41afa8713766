import { element } from "../flowai/dom.js";
import { amount, groupLabel } from "./format.js";

const MOST_ROWS = 1000;

/** A report's rows and their total. A click on a figure's heading sorts by it, the largest first. */
export function reportTable({ results, total }, figures, by, heading) {
  const body = element("tbody");
  const line = (row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, groupLabel(row, by)),
      figures.map(({ key, unit }) => element("td", {}, amount(row[key], unit))),
    );
  const fill = (rows) => body.replaceChildren(...rows.slice(0, MOST_ROWS).map(line));

  function sortable({ key, label, definition }) {
    const cell = element("th", { scope: "col", title: definition }, element("button", { onclick: sort }, label));
    function sort() {
      const sign = cell.ariaSort === "descending" ? 1 : -1;
      for (const each of cell.parentNode.children) each.ariaSort = null;
      cell.ariaSort = sign > 0 ? "ascending" : "descending";
      fill(results.toSorted((a, b) => (a[key] == null) - (b[key] == null) || sign * (a[key] - b[key])));
    }
    return cell;
  }

  fill(results);
  const head = element("thead", {}, element("tr", {}, element("th", { scope: "col" }, heading), figures.map(sortable)));
  const table = element("table", { class: "flowai-table report-table" }, head, body, element("tfoot", {}, line(total)));
  const cut = interpolate(gettext("The first %s rows are shown. The CSV file has them all."), [amount(MOST_ROWS)]);
  return [
    element("div", { class: "report-scroll", tabindex: 0 }, table),
    results.length > MOST_ROWS && element("p", { class: "flowai-soft" }, cut),
  ];
}
