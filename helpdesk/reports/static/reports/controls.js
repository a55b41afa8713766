import { element } from "../flowai/dom.js";

export const icon = (name) => element("span", { class: "material-symbols-outlined", "aria-hidden": "true" }, name);

/** `choices` are [value, label] pairs. The present choice stays if it is still among them. */
export function offer(control, choices, value = control.value) {
  control.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  control.value = value;
  if (control.selectedIndex < 0) control.selectedIndex = 0;
  return control;
}

export function select(name, choices, value) {
  return offer(element("select", { class: "flowai-input", name }), choices, value);
}

/** [value, label] pairs for things that have an `id` and a `name`, after a blank choice if that has a label. */
export function pairs(things, blank) {
  // Two routers can each have a queue of the same id.
  return [...new Map([...(blank ? [["", blank]] : []), ...things.map(({ id, name }) => [id, name])])];
}

/** A form's filled-in controls, which are also kept in the address so that it can be reloaded or shared. */
export function remember(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", `?${query}`);
  return query;
}
