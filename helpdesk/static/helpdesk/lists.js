import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { alertAbout, showUnreadInTitle } from "./alerts.js";
import { age, avatar, badge, coalesced, flags, reconcile, ticketLink } from "./parts.js";

const WAITING_STEP = 50;
const MOST_WAITING = 500;
const part = (name) => document.getElementById(`desk-${name}`);

/** What one line of the side pane holds. */
export function rowParts({ name, at, text, unread, badges = [] }) {
  return [
    avatar(name),
    element("strong", {}, name),
    at ? age(at) : element("span"),
    element("p", {}, text),
    unread > 0 && element("span", { class: "desk-unread", title: gettext("Unread messages") }, unread),
    badges.some(Boolean) && element("div", { class: "desk-badges" }, badges),
  ];
}

const isAsleep = (ticket) => Boolean(ticket.snoozedUntil);

export class TicketLists {
  #desk = null;
  #selectedId = null;
  #waitingShown = WAITING_STEP;

  constructor({ open, onAttendant }) {
    Object.assign(this, { open, onAttendant });
    part("more").onclick = () => {
      this.#waitingShown += WAITING_STEP;
      this.refresh();
    };
  }

  refresh = coalesced(async () => {
    const desk = await api("GET", `/api/desk?waiting=${this.#waitingShown}`);
    desk.mine.sort((one, other) => isAsleep(one) - isAsleep(other));
    if (this.#desk) this.#alertToNews(desk);
    this.#desk = desk;
    this.onAttendant(desk.attendant);
    this.#draw();
  });

  get #tickets() {
    return this.#desk ? [...this.#desk.mine, ...this.#desk.waiting] : [];
  }

  has(id) {
    return this.#tickets.some((ticket) => ticket.id === id);
  }

  select(id) {
    this.#selectedId = id;
    for (const link of part("lists").querySelectorAll(".desk-row")) {
      link.ariaCurrent = link.dataset.id === id ? "true" : null;
    }
  }

  step(by) {
    const ids = this.#tickets.map((ticket) => ticket.id);
    const place = ids.indexOf(this.#selectedId);
    if (ids.length) this.open(ids.at(place < 0 ? Math.min(by, 0) : (place + by) % ids.length));
  }

  #alertToNews({ mine, waiting, waitingCount, attendant }) {
    const unreadBefore = new Map(this.#desk.mine.map((ticket) => [ticket.id, ticket.unread]));
    const news = mine.filter((ticket) => ticket.unread > (unreadBefore.get(ticket.id) ?? 0));
    const hasRoom = attendant.status === "online" && attendant.openTickets < attendant.capacity;
    if (hasRoom && waitingCount > this.#desk.waitingCount) news.push(waiting.find((ticket) => !this.has(ticket.id)));
    for (const ticket of news.filter(Boolean)) {
      if (ticket.id !== this.#selectedId || !document.hasFocus()) alertAbout(ticket, this.open);
    }
  }

  #draw() {
    const { mine, waiting, waitingCount, attendant } = this.#desk;
    const draw = (item) => (item.id ? this.#row(item) : element("p", { class: "desk-nothing" }, item));
    reconcile(part("mine"), mine.length ? mine : [gettext("You have no ticket.")], draw);
    reconcile(part("waiting"), waiting.length ? waiting : [gettext("Nobody is waiting.")], draw);
    part("mine-count").textContent = `${attendant.openTickets} / ${attendant.capacity}`;
    part("waiting-count").textContent = waitingCount;
    part("more").hidden = waiting.length >= Math.min(waitingCount, MOST_WAITING);
    showUnreadInTitle(mine.reduce((sum, ticket) => sum + ticket.unread, 0));
    this.select(this.#selectedId);
  }

  #row(ticket) {
    const isWaiting = ticket.status === "waiting";
    const parts = rowParts({
      name: ticket.contactName,
      at: isWaiting ? ticket.openedAt : (ticket.lastMessageAt ?? ticket.openedAt),
      text: ticket.preview || (ticket.lastMessageAt ? gettext("Attachment") : `#${ticket.number}`),
      unread: ticket.unread,
      badges: [
        isWaiting && badge(ticket.queueName),
        isAsleep(ticket) && badge(gettext("Snoozed")),
        ticket.closedAt && badge(gettext("Wrote as it closed"), "warning"),
        ...flags(ticket),
      ],
    });
    const look = `desk-row ${ticket.unread ? "unread" : ""} ${isAsleep(ticket) ? "asleep" : ""}`;
    return ticketLink(ticket.id, this.open, { class: look, "data-id": ticket.id }, parts);
  }
}
