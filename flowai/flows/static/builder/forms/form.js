/**
 * Forms drawn from JSON Schema, so that a new action or content type needs nothing here.
 *
 * A `form` has `get(path)` and `set(path, value, {isTyped})`, and draws itself again after a change that is not typed.
 * A `field` is one property: its `form`, `path`, `name`, `schema`, `owner` (its object's schema title) and `label`.
 */

import { checkbox, div, element, show } from "../kit.js";
import { getIn, setIn } from "../state/paths.js";
import { fieldLabel } from "../words.js";
import { listField, mapField } from "./collections.js";
import { controlFor } from "./controls.js";
import { blank, resolve } from "./schema.js";
import { isRare, isRelevant, widgetFor } from "./widgets.js";

const opened = new Map();

/** Where an action's result goes is asked after what the action does. */
const isOutcome = (name) => /^save(?!Input)/.test(name);

export function fieldOf(form, holder, schema, name) {
  const path = [...holder, name];
  return {
    form,
    path,
    name,
    schema: resolve(schema.properties[name]),
    owner: schema.title,
    label: fieldLabel(name, schema.title),
    isRequired: Boolean(schema.required?.includes(name)),
    get value() {
      return form.get(path);
    },
  };
}

export function drawField(field) {
  const node = drawBare(field);
  node.dataset.path = JSON.stringify(field.path);
  return node;
}

function drawBare(field) {
  const { form, path, schema, label, value } = field;
  const control = widgetFor(field);
  if (control) return labelled(field, control);
  if (schema.type === "boolean") {
    const set = (isOn) => form.set(path, isOn === schema.default ? undefined : isOn);
    return div("form-field", checkbox(label, value ?? schema.default, set));
  }
  if (schema.properties) return groupField(field);
  const isList = schema.type === "array" || schema.anyOf?.some((member) => member.type === "array");
  if (isList && value?.constructor !== Object) return listField(field);
  return isList || schema.type === "object" ? mapField(field) : labelled(field, controlFor(field));
}

function labelled({ name, label }, control) {
  (control.querySelector("input") ?? control).setAttribute("aria-label", label);
  return element("label", { class: `form-field is-${name}` }, element("span", {}, label), control);
}

function groupField({ form, path, schema, label, value }) {
  const toggle = (isOn) => form.set(path, isOn ? blank(schema) : undefined);
  const title = schema.isOptional ? checkbox(label, Boolean(value), toggle) : element("h3", {}, label);
  const body = (value || !schema.isOptional) && div("form-nested", drawObject(form, path, schema));
  return div("form-group", div("form-heading", title), body);
}

/** The fields that are seldom needed are folded away, unless one of them is in use. */
export function drawObject(form, path, schema, { skip = [], first = [] } = {}) {
  const rank = (name) => (first.includes(name) ? first.indexOf(name) : first.length + isOutcome(name));
  const fields = Object.keys(schema.properties)
    .filter((name) => name !== "type" && !skip.includes(name))
    .sort((one, other) => rank(one) - rank(other))
    .map((name) => fieldOf(form, path, schema, name))
    .filter(isRelevant);
  const [rare, usual] = [fields.filter(isRare), fields.filter((field) => !isRare(field))];
  const isInUse =
    schema.title !== "OptionSpec" &&
    rare.some(({ name, value }) => name !== "id" && value !== undefined && value?.length !== 0);
  const key = JSON.stringify(path);
  const onclick = (event) => opened.set(key, !event.currentTarget.parentElement.open);
  const summary = element("summary", { onclick }, gettext("More options"));
  const more =
    rare.length > 0 &&
    element("details", { open: opened.get(key) ?? isInUse }, summary, div("form", rare.map(drawField)));
  return div(`form of-${schema.title}`, usual.map(drawField), more);
}

/** Draws into `node` again, keeping the keyboard where it was. */
export function redraw(node, ...children) {
  const controls = () => [...node.querySelectorAll("input, select, textarea, button")];
  const [index, { scrollTop }] = [controls().indexOf(document.activeElement), node];
  show(node, ...children);
  node.scrollTop = scrollTop;
  controls()[index]?.focus({ preventScroll: true });
}

/** A form over a value of its own, for a dialog. Read `value` when it is submitted. */
export function standaloneForm(schema, value, options) {
  const node = div("standalone");
  const draw = () => redraw(node, drawObject(form, [], schema, options));
  const form = {
    node,
    value,
    get: (path) => getIn(form.value, path),
    set(path, changed, { isTyped } = {}) {
      form.value = setIn(form.value, path, changed);
      if (!isTyped) draw();
    },
  };
  draw();
  return form;
}
