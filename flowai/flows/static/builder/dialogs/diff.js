import { badge, div, element, fill, soft } from "../kit.js";
import { fieldLabel, inBrief } from "../words.js";

const CHANGES = {
  added: [gettext("Added"), "good"],
  removed: [gettext("Removed"), "danger"],
  changed: [gettext("Changed"), "warning"],
};

function inWords(value) {
  if (typeof value !== "object") return String(value);
  const isKnown = !Array.isArray(value) && (value.type || value.conditions || value.comparison || value.id);
  return isKnown ? inBrief(value) + (value.blockId ? ` → ${value.blockId}` : "") : JSON.stringify(value);
}

function fieldRow({ at, before, after }) {
  const where = at.map((part) => (typeof part === "number" ? part + 1 : fieldLabel(part))).join(" › ");
  const side = (tag, value) => value !== null && element(tag, {}, inWords(value));
  return div("diff-field", soft(where), side("del", before), side("ins", after));
}

export function diffView({ settings, blocks, moved }) {
  const entry = (change, title, fields) =>
    div(
      `diff-block ${change}`,
      div("flowai-row", badge(...CHANGES[change]), element("strong", {}, title)),
      fields.map(fieldRow),
    );
  return div(
    "diff",
    settings.length > 0 && entry("changed", gettext("Start"), settings),
    blocks.map(({ change, title, fields }) => entry(change, title, fields)),
    moved > 0 &&
      soft(
        fill(
          ngettext("%(moved)s block was moved on the canvas.", "%(moved)s blocks were moved on the canvas.", moved),
          { moved },
        ),
      ),
    !settings.length && !blocks.length && !moved && soft(gettext("No differences.")),
  );
}
