import { element } from "../flowai/dom.js";
import { given, withQuery } from "./page.js";
import { select } from "./parts.js";

const named = (items) => items.map(({ id, name }) => [id, name]);

/** What each filter offers, given the router that is chosen. */
export const FILTERS = {
  routerId: [gettext("Router"), () => [["", gettext("All routers")], ...named(given.routers)]],
  flowId: [gettext("Flow"), (isOurs) => [["", gettext("All flows")], ...named(given.flows.filter(isOurs))]],
  channelId: [gettext("Channel"), (isOurs) => [["", gettext("All channels")], ...named(given.channels.filter(isOurs))]],
};

/** A search box and some selects, kept in the page's URL. Its `values` are the API's parameters. */
export function filterBar(filters, onChange, fixed = {}) {
  const values = Object.fromEntries(new URLSearchParams(location.search));
  const label = gettext("Search by name or phone");
  const search = element("input", { class: "flowai-input", type: "search", placeholder: label, "aria-label": label });
  const selects = element("div", { class: "flowai-row" });

  function change(name, value) {
    values[name] = value;
    if (name === "routerId") draw();
    history.replaceState(null, "", withQuery(location.pathname, values));
    onChange();
  }

  function draw() {
    const isOurs = ({ routerId }) => [routerId, ""].includes(fixed.routerId ?? values.routerId ?? "");
    selects.replaceChildren();
    for (const [name, [label, options]] of Object.entries(filters)) {
      const node = select(label, options(isOurs), values[name]);
      values[name] = node.value;
      node.onchange = () => change(name, node.value);
      selects.append(node);
    }
  }

  draw();
  Object.assign(search, { value: values.search ?? "", oninput: () => change("search", search.value.trim()) });
  return Object.assign(element("div", { class: "flowai-row console-filters" }, search, selects), { values });
}
