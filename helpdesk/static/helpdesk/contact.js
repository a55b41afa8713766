import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { dialog, field } from "../flowai/ui.js";
import { input } from "./parts.js";

/** A variable's value, which may be a list or null. */
export const asText = (value) => (Array.isArray(value) ? value.join(", ") : value || "");

/** Sends only what was edited, so that it undoes nothing that a flow has set meanwhile. */
export function contactDialog(view, contact) {
  const edited = new Set();
  const box = (value, type) => input(null, { value, type, oninput: (event) => edited.add(event.target) });
  const card = { name: box(contact.name), email: box(contact.email, "email") };
  const context = Object.entries(contact.context).map(([key, value]) => [key, box(asText(value))]);
  const [newKey, newValue] = [input(null), box("")];
  const changesIn = (pairs) => {
    const changed = pairs.filter(([key, each]) => key && edited.has(each));
    return Object.fromEntries(changed.map(([key, each]) => [key, each.value]));
  };
  const addition = [field(gettext("New field"), newKey), field(gettext("Its value"), newValue)];
  dialog({
    title: gettext("Edit the contact"),
    body: [
      field(gettext("Name"), card.name),
      field(gettext("E-mail"), card.email),
      ...context.map(([key, each]) => field(key, each)),
      element("div", { class: "desk-pairs" }, addition),
    ],
    submit: gettext("Save"),
    async onSubmit() {
      const changes = changesIn(Object.entries(card));
      changes.context = changesIn([...context, [newKey.value.trim(), newValue]]);
      await api("PATCH", `/api/contacts/${contact.id}`, changes);
      view.refresh();
    },
  });
}
