import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { attempt, badge, show } from "./parts.js";
import { sendTemplate, templatesOf } from "./templates.js";

const MOST_SHOWN = 30;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The canned replies and templates that a message beginning with "/" offers. */
export class SlashMenu {
  #loading = null;
  #sought = null;
  #matches = [];
  #chosen = 0;
  #hasLoaded = false;
  node = element("ul", { class: "desk-menu", role: "listbox", hidden: true, "aria-label": gettext("Canned replies") });

  constructor(view, write) {
    Object.assign(this, { view, write });
  }

  async follow(text, ticket) {
    this.#sought = /^\/.*$/.test(text) ? fold(text.slice(1)) : null;
    // Read again each time the menu opens, since the contact's name or variables may have changed.
    this.#loading = this.#sought === null ? null : (this.#loading ?? attempt(() => this.#load(ticket)));
    const offers = (this.#loading && (await this.#loading)) ?? [];
    const by = (field) => offers.filter((offer) => this.#sought !== null && fold(offer[field]).includes(this.#sought));
    this.#matches = [...new Set([...by("name"), ...by("text")])].slice(0, MOST_SHOWN);
    this.#draw(0);
  }

  /** Whether the key was for the menu. */
  takes(event) {
    const count = this.#matches.length;
    const pick = () => this.#matches[this.#chosen].pick();
    const actions = {
      ArrowDown: () => this.#draw((this.#chosen + 1) % count),
      ArrowUp: () => this.#draw((this.#chosen + count - 1) % count),
      Enter: pick,
      Tab: pick,
      Escape: () => this.follow(""),
    };
    // Enter must not send "/hello" to the contact because the offers were slow to come.
    const isEarly = event.key === "Enter" && this.#sought !== null && !this.#hasLoaded;
    const action = isEarly ? () => {} : count && actions[event.key];
    if (!action) return false;
    event.preventDefault();
    action();
    return true;
  }

  async #load(ticket) {
    this.#hasLoaded = false;
    const [canned, templates] = await Promise.all([
      api("GET", `${this.view.url}/canned-replies`),
      ticket.channelType === "whatsapp" ? templatesOf(ticket.channelId) : [],
    ]).finally(() => (this.#hasLoaded = true));
    const pickTemplate = (template) => () => {
      this.write("");
      attempt(() => sendTemplate(this.view, ticket, template));
    };
    return [
      ...canned.results.map(({ id, text }) => ({ name: id, text, pick: () => this.write(text) })),
      ...templates.map((each) => ({ name: each.name, text: each.body, isTemplate: true, pick: pickTemplate(each) })),
    ];
  }

  #draw(chosen) {
    this.#chosen = chosen;
    const items = this.#matches.map(({ name, text, isTemplate, pick }, place) => {
      const attributes = { role: "option", "aria-selected": String(place === chosen), onclick: pick };
      const kind = isTemplate && badge(gettext("Template"));
      return element("li", attributes, element("strong", {}, `/${name}`), kind, element("span", {}, text));
    });
    show(this.node, items);
    this.node.hidden = !items.length;
    items[chosen]?.scrollIntoView({ block: "nearest" });
  }
}
