import { div, element, fill, freeId, icon, iconButton, input, menu, span } from "../kit.js";
import { typeLabel, typeSymbol } from "../words.js";
import { controlFor } from "./controls.js";
import { drawObject } from "./form.js";
import { blank, resolve, variantsOf } from "./schema.js";
import { starter } from "./widgets.js";

function section({ name, label }, onAdd, rows) {
  const add = iconButton("add", fill(gettext("Add to: %(list)s"), { list: label }), onAdd);
  return div(`form-group is-${name}`, div("form-heading", element("h3", {}, label), add), rows);
}

/** The field of one item of a list, or one value of a map. */
function itemField(field, key, schema) {
  const path = [...field.path, key];
  return { form: field.form, path, name: "", schema, isRequired: true, value: field.form.get(path) };
}

function focusOn(path) {
  const item = document.querySelector(`[data-path="${CSS.escape(JSON.stringify(path))}"]`);
  const control = item?.querySelector("textarea, input, select");
  control?.focus();
  control?.select?.();
}

export function listField(field) {
  const { form, path } = field;
  const schema = resolve((field.schema.anyOf?.find((member) => member.items) ?? field.schema).items);
  const variants = variantsOf(schema);
  const items = () => (Array.isArray(field.value) ? field.value : []);
  const set = (changed) => form.set(path, changed.length ? changed : undefined);

  function append(item) {
    set([...items(), item]);
    focusOn([...path, items().length - 1]);
  }
  const ofType = ([type, variant]) => {
    const run = () => append({ ...blank(variant), type, ...starter(variant.title, []) });
    return { label: typeLabel(type), symbol: typeSymbol(type), run };
  };
  function add(event) {
    if (variants.size) menu(event.currentTarget, [...variants].map(ofType));
    else append(schema.properties ? { ...blank(schema), ...starter(schema.title, items()) } : (blank(schema) ?? ""));
  }

  function row(item, index) {
    const own = variants.get(item?.type) ?? schema;
    const remove = iconButton("close", gettext("Remove"), () => set(items().toSpliced(index, 1)));
    const swap = (other) => () => set(items().with(index, items()[other]).with(other, items()[index]));
    const tools = span(
      "form-tools",
      index > 0 && iconButton("arrow_upward", gettext("Move up"), swap(index - 1)),
      index < items().length - 1 && iconButton("arrow_downward", gettext("Move down"), swap(index + 1)),
      remove,
    );
    let node;
    if (own.properties || variants.size) {
      const title = variants.size > 0 && div("form-item-title", icon(typeSymbol(item?.type)), typeLabel(item?.type));
      node = div("form-item", title, tools, own.properties && drawObject(form, [...path, index], own));
    } else {
      const control = controlFor(itemField(field, index, schema));
      control.setAttribute("aria-label", `${field.label} ${index + 1}`);
      node = div("form-row", control, remove);
    }
    node.dataset.path = JSON.stringify([...path, index]);
    return node;
  }
  return section(field, add, items().map(row));
}

export function mapField(field) {
  const { form, path } = field;
  const shape = field.schema.anyOf?.find((member) => member.type === "object") ?? field.schema;
  const schema = Object.values(shape.patternProperties ?? {})[0] ?? Object(shape.additionalProperties);
  const entries = () => Object.entries(field.value ?? {});
  const set = (changed, options) => form.set(path, changed.length ? Object.fromEntries(changed) : undefined, options);

  function row([key]) {
    const value = itemField(field, key, schema);
    const name = input({ value: key, "aria-label": gettext("Name"), required: true });
    name.oninput = () => {
      const isTaken = name.value !== key && entries().some(([other]) => other === name.value);
      name.setCustomValidity(isTaken ? gettext("This name is in use.") : "");
      if (isTaken || !name.value) return;
      set(
        entries().map(([other, held]) => [other === key ? name.value : other, held]),
        { isTyped: true },
      );
      value.path[path.length] = key = name.value;
    };
    const control = controlFor(value);
    control.setAttribute("aria-label", gettext("Value"));
    const remove = iconButton("close", gettext("Remove"), () => set(entries().filter(([other]) => other !== key)));
    const attributes = { class: "form-row is-pair", "data-path": JSON.stringify(value.path) };
    return element("div", attributes, name, control, remove);
  }
  function add() {
    const key = freeId(gettext("name"), Object.keys(field.value ?? {}));
    set([...entries(), [key, ""]]);
    focusOn([...path, key]);
  }
  return section(field, add, entries().map(row));
}
