import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { duration } from "../flowai/time.js";
import { attachDialog } from "./dialogs.js";
import { loadDraft, newDraft, saveDraft } from "./drafts.js";
import { attempt, button, fill, iconButton, secondsUntil, show, ticking } from "./parts.js";
import { SlashMenu } from "./slash.js";
import { sendTemplate } from "./templates.js";

const CLOSING_SOON_SECONDS = 3600;
const hasKeyboard = matchMedia("(hover: hover)").matches;

export class Composer {
  #ticket = null;
  #sending = Promise.resolve();
  #text = element("textarea", { rows: 2, "aria-label": gettext("Message") });
  #window = element("span");
  #obstacle = element("p", { class: "desk-obstacle" });
  #picker = element("input", { type: "file", hidden: true });
  #reply = element("button", { type: "button", onclick: () => this.toggleNote(false) }, gettext("Reply"));
  #note = element("button", { type: "button", onclick: () => this.toggleNote(true) }, gettext("Private note"));
  #attach = iconButton("attach_file", gettext("Attach a file"), () => this.#picker.click());
  #templates = iconButton("article", gettext("Send a template"), () => sendTemplate(this.view, this.#ticket));
  #suggest = iconButton("auto_awesome", gettext("Suggest a reply"), () => this.#askForSuggestion());
  #send = button(gettext("Send"), () => this.#submit(), "primary");
  #offer = button(gettext("Choose a template"), () => sendTemplate(this.view, this.#ticket), "primary");
  #draft;
  #menu;

  constructor(view) {
    this.view = view;
    this.#draft = loadDraft(view.id);
    this.#text.value = this.#draft.text;
    this.#menu = new SlashMenu(view, (text) => this.#write(text));
    this.#text.oninput = () => this.#write(this.#text.value);
    this.#text.onkeydown = (event) => this.#onKey(event);
    this.#text.onpaste = (event) => this.#onFiles(event, event.clipboardData);
    this.#text.ondrop = (event) => this.#onFiles(event, event.dataTransfer);
    this.#picker.onchange = (event) => this.#onFiles(event, this.#picker);
    const tools = [this.#attach, this.#templates, this.#suggest, this.#picker, this.#offer, this.#send];
    this.node = element(
      "div",
      { class: "desk-composer", hidden: true },
      this.#menu.node,
      element("div", { class: "desk-modes" }, this.#reply, this.#note, this.#window),
      this.#obstacle,
      this.#text,
      element("div", { class: "desk-composer-tools" }, tools),
    );
    ticking(this.node, () => this.#ticket && this.#draw());
  }

  update(ticket) {
    const isNewlyOurs = !this.#ticket || (ticket.assigneeId && ticket.assigneeId !== this.#ticket.assigneeId);
    this.#ticket = ticket;
    this.node.hidden = false;
    this.#draw();
    if (isNewlyOurs && hasKeyboard && !document.activeElement.matches("input")) this.#text.focus();
  }

  toggleNote(isNote = !this.#draft.isNote) {
    this.#keep(newDraft(this.#draft.text, isNote));
    this.#text.focus();
  }

  /** Why no message of any kind can be sent. */
  #refusal() {
    const { closedAt, kind, assigneeName } = this.#ticket;
    if (closedAt) return gettext("This ticket is closed.");
    if (kind === "ai") return gettext("An AI agent is answering. You are watching.");
    return this.view.isInReach ? "" : fill(gettext("%(name)s has this ticket."), { name: assigneeName });
  }

  #draw() {
    const [{ windowEndsAt, channelType, canSuggest }, { isNote }] = [this.#ticket, this.#draft];
    const secondsLeft = windowEndsAt ? secondsUntil(windowEndsAt) : Infinity;
    const refusal = this.#refusal();
    const hasTemplates = channelType === "whatsapp" && !refusal && !isNote;
    const tooLate = hasTemplates
      ? gettext("The 24 h window is closed. Only a template can be sent until the contact writes.")
      : gettext("The time to answer is over. You can reply when the contact writes again.");
    const obstacle = isNote ? "" : refusal || (secondsLeft <= 0 ? tooLate : "");

    show(this.#obstacle, obstacle);
    show(this.#window, fill(gettext("%(time)s left to reply"), { time: duration(Math.min(secondsLeft, 1e9)) }));
    this.#window.className = `flowai-badge ${secondsLeft < CLOSING_SOON_SECONDS ? "warning" : ""}`;
    this.#window.hidden = !windowEndsAt || secondsLeft <= 0 || Boolean(refusal);
    this.#obstacle.hidden = !obstacle;
    this.#text.hidden = this.#send.hidden = Boolean(obstacle);
    this.#offer.hidden = !(obstacle && hasTemplates);
    this.#attach.hidden = Boolean(obstacle) || isNote;
    this.#templates.hidden = this.#attach.hidden || !hasTemplates;
    this.#suggest.hidden = this.#attach.hidden || !canSuggest;
    this.#text.placeholder = isNote
      ? gettext("Only your team sees this note.")
      : gettext("Write a reply, or type / for a canned one.");
    this.#send.textContent = isNote ? gettext("Add note") : gettext("Send");
    [this.#reply.ariaPressed, this.#note.ariaPressed] = [String(!isNote), String(isNote)];
    this.node.classList.toggle("note", isNote);
  }

  #write(text) {
    this.#keep(newDraft(text, this.#draft.isNote));
    this.#text.focus();
  }

  #keep(draft) {
    this.#draft = draft;
    if (this.#text.value !== draft.text) this.#text.value = draft.text;
    saveDraft(this.view.id, draft);
    this.#menu.follow(draft.isNote ? "" : draft.text, this.#ticket);
    this.#draw();
  }

  #onKey(event) {
    if (event.isComposing || event.altKey || this.#menu.takes(event)) return;
    if (event.key === "Enter" && !event.shiftKey && hasKeyboard) {
      event.preventDefault();
      this.#submit();
    }
  }

  #onFiles(event, { files: [file] }) {
    if (!file || this.#attach.hidden) return;
    event.preventDefault();
    attachDialog(this.view, file);
    this.#picker.value = "";
  }

  /** The box is free for the next message at once, and messages still leave in order. */
  #submit() {
    const draft = this.#draft;
    if (!draft.text.trim()) return;
    this.#write("");
    this.#sending = this.#sending.then(async () => {
      const body = { text: draft.text, clientId: draft.clientId };
      const sent = await attempt(() => this.view.send("POST", draft.isNote ? "/notes" : "/messages", body));
      if (sent && !draft.isNote) this.view.conversation.expect(sent.id, draft.text.trim());
      if (sent) return;
      const since = this.#draft;
      this.#keep(since.text ? newDraft(`${draft.text}\n${since.text}`, draft.isNote || since.isNote) : draft);
    });
  }

  async #askForSuggestion() {
    this.#suggest.disabled = true;
    try {
      const { text } = await api("POST", `${this.view.url}/suggestion`);
      this.#write([this.#draft.text, text].filter(Boolean).join("\n"));
    } finally {
      this.#suggest.disabled = false;
    }
  }
}
