/** The side panel: the selected block's form, or the flow's own. */

import { api } from "../../flowai/api.js";
import { drawField, drawObject, fieldOf, redraw } from "../forms/form.js";
import { named, variantsOf } from "../forms/schema.js";
import { div, element, icon, iconButton, input, select as pick, show } from "../kit.js";
import { deleteSelection, duplicateSelection } from "../state/commands.js";
import { changeBlocks, followOptions, renameBlock } from "../state/graph.js";
import { kindOf } from "../state/kinds.js";
import { getIn, setIn } from "../state/paths.js";
import { latestOnly, routerUrl } from "../state/server.js";
import { blockById, edit, on, select, START, store } from "../state/store.js";
import { fieldLabel, typeLabel } from "../words.js";
import { bubbles } from "./whatsapp.js";

const BEFORE_OWN_FIELDS = ["inputActions", "content"];
const AFTER_OWN_FIELDS = ["outputActions", "outputConditions", "defaultOutput"];
const CONTROLS = "textarea, input:not([type=checkbox]), select";
const PREVIEW_PAUSE_MS = 250;

const blockTypes = () => variantsOf(named("FlowDefinition").properties.blocks.items);
const shownId = () => (store.selection.length === 1 ? store.selection[0] : undefined);
const replaced = (id, block) => changeBlocks(store.definition, (other) => (other.id === id ? block : other));

function formOf(id) {
  const current = () => (id === START ? store.definition : blockById(id));
  return {
    get: (path) => getIn(current(), path),
    set(path, value, { isTyped = false } = {}) {
      const changed = setIn(current(), path, value);
      const definition = id === START ? changed : replaced(id, followOptions(current(), changed));
      edit(definition, { isTyped, key: isTyped && JSON.stringify([id, path.slice(0, -1)]) });
    },
  };
}

function identity({ id, type = "standard" }) {
  function retype(wanted) {
    const kept = Object.entries(blockById(id)).filter(([name]) => name in blockTypes().get(wanted).properties);
    edit(replaced(id, { ...Object.fromEntries(kept), type: wanted }));
  }
  function rename({ target }) {
    const wanted = target.value.trim();
    if (!wanted || blockById(wanted)) return (target.value = id);
    store.selection = [wanted];
    edit(renameBlock(store.definition, id, wanted));
  }
  const types = [...blockTypes().keys()].map((name) => [name, typeLabel(name)]);
  const labelled = (name, control) =>
    element("label", { class: "form-field" }, element("span", {}, fieldLabel(name)), control);
  return div(
    "form-pair identity",
    labelled("type", pick(types, type, retype)),
    labelled("id", input({ value: id, onchange: rename })),
  );
}

function blockForm(block, preview) {
  const form = formOf(block.id);
  const schema = blockTypes().get(block.type ?? "standard") ?? blockTypes().get("standard");
  const drawnApart = ["id", "title", "type", "position", ...BEFORE_OWN_FIELDS, ...AFTER_OWN_FIELDS];
  const own = Object.keys(schema.properties).filter((name) => !drawnApart.includes(name));
  const isPointless = (name) => block.type === "endAttendance" && AFTER_OWN_FIELDS.includes(name) && !block[name];
  const isOnlyWay = (name) => name === "defaultOutput" && !block.outputConditions?.length;
  const field = (name) =>
    Object.assign(fieldOf(form, [], schema, name), isOnlyWay(name) && { label: gettext("Then go to") });
  const draw = (names) => names.filter((name) => !isPointless(name)).map((name) => drawField(field(name)));
  return div("form sections", draw(BEFORE_OWN_FIELDS), preview, draw(own), draw(AFTER_OWN_FIELDS), identity(block));
}

function heading(block) {
  const close = iconButton("close", gettext("Close"), () => select([]));
  if (!block) return [icon("play_circle"), element("h2", {}, store.flow.name), close];
  const oninput = ({ target }) => formOf(block.id).set(["title"], target.value || undefined, { isTyped: true });
  return [
    element("span", { "data-tone": kindOf(block).tone }, icon(kindOf(block).symbol)),
    input({
      class: "title",
      value: block.title ?? block.id,
      placeholder: block.id,
      "aria-label": gettext("Block's title"),
      oninput,
    }),
    iconButton("content_copy", gettext("Duplicate"), duplicateSelection),
    iconButton("delete", gettext("Delete"), deleteSelection),
    close,
  ];
}

/** Puts each finding under the innermost field that its path names. */
function pinFindings(panel, id) {
  panel.querySelectorAll(".finding-note").forEach((note) => note.remove());
  const fields = new Map([...panel.querySelectorAll("[data-path]")].map((node) => [node.dataset.path, node]));
  for (const { at, severity, message } of store.findings.filter((finding) => (finding.blockId ?? START) === id)) {
    const path = id === START ? at : at.slice(2);
    const field = path.map((_, cut) => fields.get(JSON.stringify(path.slice(0, path.length - cut)))).find(Boolean);
    const note = element("p", { class: `finding-note ${severity}` }, icon(severity), message);
    (field ?? panel.querySelector("footer")).append(note);
    const folded = field?.closest("details");
    if (folded) folded.open = true;
  }
}

export function inspector() {
  const [head, body] = [element("header"), div("panel-body")];
  const preview = element("div", {
    class: "wa-chat preview",
    role: "img",
    "aria-label": gettext("Preview on WhatsApp"),
  });
  const node = element(
    "aside",
    { class: "panel inspector", hidden: true, "aria-label": gettext("Block") },
    head,
    body,
    element("footer"),
  );
  const latest = latestOnly();
  let [drawnId, previewed, timer] = [];

  async function drawPreview() {
    const content = blockById(shownId())?.content;
    if (content === previewed) return;
    previewed = content;
    if (!content?.length) return show(preview);
    const answer = await latest(api("POST", routerUrl("preview"), { content }).catch(() => null));
    if (answer)
      show(
        preview,
        answer.results.flatMap((message) => bubbles(message)),
      );
  }

  function draw() {
    const id = shownId();
    node.hidden = id === undefined;
    if (id !== drawnId) {
      [head, body, preview].forEach((part) => show(part));
      previewed = null;
    }
    drawnId = id;
    if (node.hidden) return;
    const block = blockById(id);
    const flowForm = () =>
      drawObject(formOf(START), [], named("FlowDefinition"), {
        skip: ["blocks"],
        first: ["onboardingBlockId", "globalConditions"],
      });
    redraw(head, heading(block));
    redraw(body, block ? blockForm(block, preview) : flowForm());
    pinFindings(node, id);
    drawPreview();
  }

  on("selection", () => shownId() !== drawnId && draw());
  on("definition", ({ isTyped }) => {
    if (!isTyped) return draw();
    clearTimeout(timer);
    timer = setTimeout(drawPreview, PREVIEW_PAUSE_MS);
  });
  on("findings", () => pinFindings(node, shownId()));
  on("added", () => (body.querySelector(".is-url input") ?? body.querySelector(CONTROLS) ?? node).focus());
  return node;
}
