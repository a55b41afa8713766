import { button, div, element, icon, input, show, soft } from "../kit.js";
import { goTo } from "../state/drafts.js";
import { kindOf } from "../state/kinds.js";
import { on, store } from "../state/store.js";

const MOST_SHOWN = 30;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function textsIn(value) {
  if (typeof value === "string") return [value];
  const isOwnText = ([name]) => !["type", "blockId", "defaultOutput", "comparison"].includes(name);
  return Object.entries(value ?? {})
    .filter(isOwnText)
    .flatMap(([, child]) => textsIn(child));
}

/** Blocks whose title holds the words come before those that hold them anywhere else. */
function matches(query) {
  const holds = (text) => folded(text).includes(folded(query));
  const found = store.definition.blocks.flatMap((block) => {
    const title = String(block.title || block.id);
    const excerpt = holds(title) ? "" : textsIn(block).find(holds);
    return excerpt === undefined ? [] : [{ block, title, excerpt }];
  });
  return found.sort((one, other) => Boolean(one.excerpt) - Boolean(other.excerpt)).slice(0, MOST_SHOWN);
}

export function search() {
  const box = input({ type: "search", placeholder: gettext("Find a block"), "aria-label": gettext("Find a block") });
  const results = div("builder-menu results");
  const node = div("search floating", icon("search"), box, results);

  function row({ block, title, excerpt }) {
    async function pick() {
      box.value = "";
      show(results);
      await goTo({ blockId: block.id });
      document.querySelector(".card.selected").focus({ preventScroll: true });
    }
    const entry = button(title, pick, { kind: "", symbol: kindOf(block).symbol });
    if (excerpt) entry.append(element("small", {}, excerpt.slice(0, 100)));
    return entry;
  }
  box.oninput = () => {
    const rows = box.value.trim() ? matches(box.value.trim()).map(row) : [];
    show(results, rows, box.value.trim() && !rows.length && soft(gettext("No block holds this.")));
  };
  node.onkeydown = (event) => {
    const stops = [box, ...results.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    else if (event.key === "Enter" && event.target === box) stops[1]?.click();
    else if (event.key === "Escape") event.target.blur();
    else return;
    event.preventDefault();
  };
  on("search", () => box.select());
  return node;
}
