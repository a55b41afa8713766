import { api } from "../flowai/api.js";
import { connect } from "../flowai/socket.js";
import { askToNotify, soundButton } from "./alerts.js";
import { TicketLists } from "./lists.js";
import { attempt, iconButton, me } from "./parts.js";
import { enableSearch } from "./search.js";
import { enableShortcuts, showShortcuts } from "./shortcuts.js";
import { startConversation } from "./templates.js";
import { TicketView } from "./ticket.js";

const desk = document.getElementById("desk");
const status = document.getElementById("desk-status");
const goOnline = document.getElementById("desk-go-online");
const offlineNotice = document.getElementById("desk-offline");
const idInUrl = () => new URLSearchParams(location.search).get("ticket");

let view = null;
let statusBeforeDrop = null;

function display(id, position) {
  view?.remove();
  view = id ? new TicketView(id, { position, open, onChange: lists.refresh }) : null;
  if (view) desk.append(...view.nodes);
  desk.classList.toggle("has-ticket", Boolean(view));
  lists.select(id);
}

/** Shows a ticket, at the message that has `position` if one is given. Null goes back to the lists. */
function open(id, position) {
  if (id === view?.id && !position) return;
  if (id !== idInUrl()) history.pushState(null, "", id ? `?ticket=${id}` : location.pathname);
  display(id, position);
}

function showStatus(attendant) {
  status.value = status.dataset.status = attendant.status;
  status.disabled = false;
  if (goOnline) goOnline.hidden = attendant.status === "online";
}

async function setStatus(chosen) {
  await attempt(() => api("PUT", "/api/desk/status", { status: chosen }));
  lists.refresh();
}

function chooseStatus(chosen) {
  if (chosen === "online") askToNotify();
  setStatus(chosen);
}

function onFrame(frame) {
  if (frame.type === "subscribed") {
    offlineNotice.hidden = true;
    // The server takes a long drop for a closed browser, and this desk is still open.
    if (statusBeforeDrop && statusBeforeDrop !== "offline") setStatus(statusBeforeDrop);
    statusBeforeDrop = null;
    lists.refresh();
    view?.refresh();
  } else if (frame.type === "tickets") {
    if (frame.moved || frame.ids.some((id) => lists.has(id))) lists.refresh();
    if (frame.ids.some((id) => view?.shows(id))) view.refresh();
  } else if (frame.id === me.id) {
    lists.refresh();
  }
}

function onClose(isRefused) {
  if (isRefused) return location.reload();
  offlineNotice.hidden = false;
  statusBeforeDrop ??= status.dataset.status;
}

const lists = new TicketLists({ open, onAttendant: showStatus });

status.onchange = () => chooseStatus(status.value);
goOnline?.addEventListener("click", () => chooseStatus("online"));
if (me.starts) status.after(iconButton("add_comment", gettext("Start a conversation"), () => startConversation(open)));
status.parentNode.append(soundButton(), iconButton("keyboard", gettext("Keyboard shortcuts"), showShortcuts));
addEventListener("popstate", () => display(idInUrl()));
document.addEventListener("visibilitychange", () => view?.markRead());
enableSearch(open);
enableShortcuts({
  next: () => lists.step(1),
  previous: () => lists.step(-1),
  search: () => document.getElementById("desk-search").focus(),
  ofTicket: (name) => view?.run(name),
});
lists.refresh();
display(idInUrl());
connect("/ws/desk", { onFrame, onClose });
