import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { rowParts } from "./lists.js";
import { coalesced, show, ticketLink } from "./parts.js";

const TYPING_MS = 200;
const TITLES = { tickets: gettext("Tickets"), contacts: gettext("Contacts"), messages: gettext("Messages") };

export function enableSearch(open) {
  const [box, findings, lists] = ["search", "findings", "lists"].map((id) => document.getElementById(`desk-${id}`));
  let typing;

  function hitRow({ ticketId, chatId, contactName, text, at, position }) {
    const parts = rowParts({ name: contactName, text, at });
    if (ticketId) return ticketLink(ticketId, (id) => open(id, position), { class: "desk-row" }, parts);
    return element("a", { class: "desk-row", href: `/admin/sessions_app/chat/${chatId}/change/` }, parts);
  }

  const search = coalesced(async () => {
    const sought = box.value.trim();
    if (!sought) return;
    const found = await api("GET", `/api/search?${new URLSearchParams({ q: sought })}`);
    const sections = Object.entries(TITLES)
      .filter(([key]) => found[key].length)
      .map(([key, title]) => element("section", {}, element("h2", {}, title), found[key].map(hitRow)));
    show(findings, sections.length ? sections : element("p", { class: "desk-nothing" }, gettext("Nothing found.")));
  });

  box.oninput = () => {
    lists.hidden = Boolean(box.value.trim());
    findings.hidden = !lists.hidden;
    if (findings.hidden) show(findings);
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MS);
  };
}
