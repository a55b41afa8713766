import { api, ApiError } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { clock } from "../flowai/time.js";
import { toast } from "../flowai/ui.js";
import { Composer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { drawDetails } from "./details.js";
import { closeDialog, snoozeDialog, transferDialog } from "./dialogs.js";
import { attempt, avatar, button, CHANNELS, coalesced, fill, flags, iconButton, me, reconcile } from "./parts.js";

/** The open ticket: its header, conversation, composer and details. */
export class TicketView {
  #ticket = null;
  #isRemoved = false;
  #hasWatchedAgent = false;
  #handingOver = null;
  #header = element("div");
  #notices = element("div", { class: "desk-notices" });
  #details = element("aside", { class: "desk-details", "aria-label": gettext("Details") });

  constructor(id, { position, open, onChange }) {
    Object.assign(this, { id, open, onChange, url: `/api/tickets/${encodeURIComponent(id)}` });
    this.conversation = new Conversation(this.url, position);
    this.composer = new Composer(this);
    const panes = [this.#header, this.#notices, this.conversation.node, this.composer.node];
    this.nodes = [element("section", { class: "desk-ticket", "aria-label": gettext("Ticket") }, panes), this.#details];
    this.refresh();
  }

  refresh = coalesced(async () => {
    await this.#handingOver;
    if (this.#isRemoved) return;
    try {
      this.#ticket = await api("GET", this.url);
      const { kind, closedAt, chatId, otherTickets } = this.#ticket;
      this.#hasWatchedAgent ||= kind === "ai" && !closedAt;
      const successor = otherTickets.find((other) => other.chatId === chatId && !other.closedAt);
      if (this.#awaitsSuccessor && successor && !this.#isRemoved) return this.open(successor.id);
      this.#draw();
      await this.conversation.catchUp();
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      if (!this.#isRemoved) toast(gettext("That ticket is not in your queues."), "warning");
      return this.leave();
    }
    this.markRead();
  });

  /** Whether a change to that ticket changes what is on screen. */
  shows(id) {
    return id === this.id || this.#awaitsSuccessor || this.#ticket?.otherTickets.some((other) => other.id === id);
  }

  /** A handoff closes the agent's ticket, and the person's opens a moment later. */
  get #awaitsSuccessor() {
    return this.#hasWatchedAgent && ["handoff", "frozen"].includes(this.#ticket.closeReason);
  }

  remove() {
    this.#isRemoved = true;
    this.nodes.forEach((node) => node.remove());
  }

  leave() {
    if (!this.#isRemoved) this.open(null);
  }

  markRead() {
    const ticket = this.#ticket;
    if (!ticket?.unread || document.hidden || this.#isRemoved) return;
    if (ticket.assigneeId !== me.id && !ticket.closedAt) return;
    ticket.unread = 0;
    attempt(() => api("POST", `${this.url}/read`));
  }

  async send(method, path, body) {
    const answer = await api(method, this.url + path, body);
    this.refresh();
    this.onChange();
    return answer;
  }

  /** For a close or a transfer. The ticket may then be out of sight, so it is not read again meanwhile. */
  async sendAndLeave(path, body, confirmation) {
    const done = api("POST", this.url + path, body).then(() => this.leave());
    this.#handingOver = done.catch(() => {});
    await done;
    toast(fill(confirmation, this.#ticket));
    this.onChange();
  }

  /** Runs one of the actions that the ticket allows now. */
  run(name) {
    const action = this.#ticket && this.#actions()[name];
    if (action) attempt(action);
  }

  /** Whether this user may change the ticket. */
  get isInReach() {
    const { closedAt, assigneeId } = this.#ticket;
    return !closedAt && (me.supervises || !assigneeId || assigneeId === me.id);
  }

  toggleDetails = () => this.#details.classList.toggle("shown");

  #actions() {
    const ticket = this.#ticket;
    const note = () => this.composer.toggleNote();
    if (!this.isInReach) return { note };
    const wake = () => this.send("POST", "/snooze", { until: null });
    return {
      note,
      take: ticket.kind === "human" && ticket.assigneeId !== me.id && (() => this.send("POST", "/take")),
      snooze: ticket.assigneeId && (ticket.snoozedUntil ? wake : () => snoozeDialog(this)),
      transfer: () => transferDialog(this, ticket),
      close: () => closeDialog(this, ticket),
    };
  }

  #draw() {
    const { preview, unread, lastMessageAt, ...ticket } = this.#ticket;
    reconcile(this.#header, [ticket], () => this.#drawHeader(ticket));
    reconcile(this.#notices, noticesOf(ticket), ({ tone, title, text }) => {
      return element("p", { class: `flowai-notice ${tone}` }, element("strong", {}, title), " ", text);
    });
    drawDetails(this.#details, ticket, this);
    this.composer.update(ticket);
  }

  #drawHeader(ticket) {
    const { take, snooze, transfer, close } = this.#actions();
    const isAi = ticket.kind === "ai";
    const holder = isAi ? gettext("AI agent") : (ticket.assigneeName ?? (!ticket.closedAt && gettext("Waiting")));
    const facts = [`#${ticket.number}`, CHANNELS[ticket.channelType], ticket.queueName];
    if (ticket.assigneeId !== me.id) facts.push(holder);
    const [back, details] = [
      iconButton("arrow_back", gettext("Back to the tickets"), () => this.leave()),
      iconButton("contact_page", gettext("Details"), this.toggleDetails),
    ];
    back.classList.add("desk-back");
    details.classList.add("desk-details-toggle");
    const subtitle = element("p", { class: "flowai-soft" }, facts.filter(Boolean).join(" · "));
    const title = element("div", { class: "desk-badges" }, element("h2", {}, ticket.contactName), flags(ticket));
    const actions = [
      take && button(ticket.assigneeId ? gettext("Take over") : gettext("Take"), take, "primary"),
      snooze && !ticket.snoozedUntil && iconButton("snooze", gettext("Snooze"), snooze),
      snooze && ticket.snoozedUntil && iconButton("alarm_off", gettext("End the snooze"), snooze),
      transfer && isAi && button(gettext("Hand to a person"), transfer, "primary"),
      transfer && !isAi && button(gettext("Transfer"), transfer),
      close && button(gettext("Close ticket"), close),
    ];
    return element(
      "header",
      { class: "desk-header" },
      back,
      avatar(ticket.contactName),
      element("div", { class: "desk-title" }, title, subtitle),
      element("div", { class: "desk-actions" }, actions, details),
    );
  }
}

function noticesOf({ cause, summary, snoozedUntil, closedAt }) {
  return [
    cause && {
      tone: closedAt ? "" : "danger",
      title: fill(gettext("The flow broke at %(flowName)s › %(blockName)s."), cause),
      text: cause.message,
    },
    summary && { tone: "good", title: gettext("Summary:"), text: summary },
    snoozedUntil && {
      tone: "warning",
      title: fill(gettext("Snoozed until %(time)s."), { time: clock(snoozedUntil) }),
      text: gettext("It wakes sooner if the contact writes."),
    },
  ].filter(Boolean);
}
