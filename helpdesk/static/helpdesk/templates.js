import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { dialog, field } from "../flowai/ui.js";
import { attempt, input, newClientId, option, select, show } from "./parts.js";

export async function templatesOf(channelId) {
  const templates = [];
  for (let url = `/api/channels/${channelId}/templates`; url; ) {
    const page = await api("GET", url);
    templates.push(...page.results);
    url = page.next;
  }
  return templates;
}

/** A choice of template, a field for each of its parameters, and the message as the contact will read it. */
class TemplatePicker {
  #templates = [];
  #choice = element("select", { class: "flowai-input", required: true, onchange: () => this.#drawFields() });
  #fields = element("div", { class: "flowai-stack", oninput: () => this.#drawPreview() });
  #preview = element("div", { class: "flowai-transcript", role: "group", "aria-label": gettext("Preview") });
  nodes = [field(gettext("Template"), this.#choice), this.#fields, this.#preview];

  async load(channelId, preset) {
    this.#templates = await templatesOf(channelId);
    const options = this.#templates.map(({ name, language }, place) => {
      return option(place, `${name} (${language})`, name === preset?.name && language === preset.language);
    });
    show(this.#choice, options);
    this.#drawFields();
  }

  get value() {
    const { name, language } = this.#template;
    const values = [...this.#fields.querySelectorAll("input")].map((each) => [each.dataset.slot, each.value]);
    return { name, language, parameters: Object.fromEntries(values) };
  }

  get #template() {
    return this.#templates[this.#choice.value];
  }

  #drawFields() {
    const slotField = (slot) => field(`{{${slot}}}`, input(null, { required: true, "data-slot": slot }));
    show(this.#fields, this.#template?.parameters.map(slotField));
    this.#drawPreview();
  }

  #drawPreview() {
    if (!this.#template) {
      const cause = gettext("This channel has no approved template. They are made in WhatsApp Manager.");
      return show(this.#preview, element("p", { class: "flowai-notice warning" }, cause));
    }
    const [{ header, body, footer, buttons }, { parameters }] = [this.#template, this.value];
    const filled = (text) => (text ?? "").replace(/\{\{([^{}]+)\}\}/g, (slot, name) => parameters[name] || slot);
    const bubble = element(
      "div",
      { class: "flowai-bubble out person" },
      element("p", {}, element("strong", {}, filled(header))),
      element("p", {}, filled(body)),
      element("p", { class: "flowai-soft" }, footer),
      buttons.length > 0 && element("ul", {}, buttons.map((title) => element("li", {}, title))),
    );
    show(this.#preview, bubble);
  }
}

export async function sendTemplate(view, ticket, preset) {
  const [picker, clientId] = [new TemplatePicker(), newClientId()];
  await picker.load(ticket.channelId, preset);
  dialog({
    title: gettext("Send a template"),
    body: picker.nodes,
    submit: gettext("Send"),
    onSubmit: () => view.send("POST", "/messages", { template: picker.value, clientId }),
  });
}

export async function startConversation(open) {
  const [picker, clientId] = [new TemplatePicker(), newClientId()];
  const { channels, queues } = await api("GET", "/api/tickets/start");
  const channel = select("channelId", channels.map(({ id, name }) => option(id, name)));
  const queue = select("queueId");

  async function followChannel() {
    const { id, routerId } = channels[channel.selectedIndex];
    show(queue, queues.filter((each) => each.routerId === routerId).map((each) => option(each.id, each.name)));
    await picker.load(id);
  }

  channel.onchange = () => attempt(followChannel);
  await followChannel();
  const fields = [
    field(gettext("Phone"), input("phone", { type: "tel", required: true, placeholder: "+55 11 91234-5678" })),
    field(gettext("Name"), input("name", { maxlength: 200 })),
    field(gettext("Channel"), channel),
    field(gettext("Queue"), queue),
  ];
  dialog({
    title: gettext("Start a conversation"),
    body: [element("div", { class: "desk-pairs" }, fields), ...picker.nodes],
    submit: gettext("Send"),
    async onSubmit(form) {
      const body = { ...Object.fromEntries(form), template: picker.value, take: true, clientId };
      open((await api("POST", "/api/tickets/start", body)).id);
    },
  });
}
