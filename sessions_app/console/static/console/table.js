import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { show } from "./page.js";
import { button, empty } from "./parts.js";

export function table(columns, rows) {
  const head = element(
    "tr",
    {},
    columns.map(([title]) => element("th", {}, title)),
  );
  const body = rows.map((item) =>
    element(
      "tr",
      {},
      columns.map(([, cell]) => element("td", {}, cell(item))),
    ),
  );
  const node = element("table", { class: "flowai-table" }, element("thead", {}, head), element("tbody", {}, body));
  return element("div", { class: "console-table" }, node);
}

/** One page of an API's list at a time. Its `load(url)` reads the page again, or the first one if `url` is new. */
export function pagedList(render, whenEmpty) {
  const node = element("div", { class: "flowai-stack" });
  let visited = [];
  let next;

  async function read() {
    const url = visited.at(-1);
    const page = await api("GET", url);
    if (url !== visited.at(-1)) return;
    if (!page.results.length && visited.length > 1) return turn(() => visited.pop());
    // Behind a proxy, the server may not know its own scheme and host.
    next = page.next && page.next.slice(new URL(page.next).origin.length);
    const back = visited.length > 1 && button(gettext("Previous page"), () => turn(() => visited.pop()));
    const forth = next && button(gettext("Next page"), () => turn(() => visited.push(next)));
    const buttons = (back || forth) && element("div", { class: "flowai-row end" }, back, forth);
    show(node, page.results.length ? render(page.results) : empty(whenEmpty()), buttons);
  }

  function turn(move) {
    move();
    return read();
  }

  return Object.assign(node, { load: (url) => turn(() => url === visited[0] || (visited = [url])) });
}
