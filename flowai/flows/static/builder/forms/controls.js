import { div, element, input, select } from "../kit.js";
import { valueLabel } from "../words.js";

const UNITS = [
  [86_400_000, "day"],
  [3_600_000, "hour"],
  [60_000, "minute"],
  [1000, "second"],
];

const typing =
  ({ form, path }, read) =>
  (event) =>
    form.set(path, read(event.target.value), { isTyped: true });

/** An empty text is left out, unless it must be there. */
const orAbsent = (field) => (text) => (text || field.isRequired ? text : undefined);

export function textControl(field, attributes = {}) {
  const own = { value: field.value ?? "", placeholder: field.schema.default || null, "data-completes": true };
  return input({ ...own, oninput: typing(field, orAbsent(field)), ...attributes });
}

export function areaControl(field, attributes = {}, text = field.value ?? "") {
  const own = { class: "flowai-input", rows: 2, "data-completes": true, oninput: typing(field, orAbsent(field)) };
  return element("textarea", { ...own, ...attributes }, String(text));
}

/** Text, or JSON where it reads as an object or a list, or where the value was a number or the like before. */
export function anyControl(field) {
  const wasText = typeof (field.value ?? "") === "string";
  function read(text) {
    try {
      const value = JSON.parse(text);
      return (value && typeof value === "object") || !wasText ? value : text;
    } catch {
      return orAbsent(field)(text);
    }
  }
  function oninput({ target }) {
    const value = read(target.value);
    target.classList.toggle("not-json", typeof value === "string" && /^\s*(\[|\{\s*")/.test(value));
    field.form.set(field.path, value, { isTyped: true });
  }
  return areaControl(field, { rows: 1, oninput }, wasText ? (field.value ?? "") : JSON.stringify(field.value, null, 2));
}

function numberControl(field) {
  const { minimum, maximum, default: usual } = field.schema;
  const oninput = typing(field, (text) => (text === "" ? (field.isRequired ? 0 : undefined) : Number(text)));
  return input({ type: "number", min: minimum, max: maximum, value: field.value, placeholder: usual, oninput });
}

export function durationControl(field) {
  const ms = field.value ?? field.schema.default;
  let [unit] = UNITS.find(([size]) => (ms ? ms % size === 0 : size === 60_000)) ?? UNITS.at(-1);
  const amount = input({ type: "number", min: 0, step: "any", value: field.value ? field.value / unit : null });
  amount.placeholder = field.schema.default ? field.schema.default / unit : "";
  const set = () =>
    field.form.set(field.path, amount.value ? Math.round(amount.value * unit) : undefined, { isTyped: true });
  const nameOf = (unit) => {
    const format = new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit, unitDisplay: "long" });
    return format.formatToParts(2).find((part) => part.type === "unit").value;
  };
  function changeUnit(size) {
    unit = Number(size);
    set();
  }
  amount.oninput = set;
  const units = UNITS.map(([size, name]) => [size, nameOf(name)]);
  return div("form-pair", amount, select(units, unit, changeUnit, { "aria-label": gettext("Unit") }));
}

/** `choices` are pairs. A value that is not among them is shown too, so that opening a form changes nothing. */
export function pickControl(field, choices, nothing = "—") {
  const value = field.value ?? field.schema.default ?? "";
  const stray = value && !choices.some(([id]) => id === value) ? [[value, `${value} (?)`]] : [];
  const empty = !value || field.schema.isOptional ? [["", nothing]] : [];
  return select([...empty, ...stray, ...choices], value, (picked) => field.form.set(field.path, picked || undefined));
}

export function controlFor(field) {
  const { schema, name } = field;
  if (schema.enum)
    return pickControl(
      field,
      schema.enum.map((value) => [value, valueLabel(value)]),
    );
  if (schema.type === "integer" && /Ms$|Timeout$/.test(name)) return durationControl(field);
  if (["integer", "number"].includes(schema.type)) return numberControl(field);
  return schema.type === "string" || schema.anyOf ? textControl(field) : anyControl(field);
}
