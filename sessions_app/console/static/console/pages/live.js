import { element } from "../../flowai/dom.js";
import { since } from "../../flowai/time.js";
import { FILTERS, filterBar } from "../filters.js";
import { given, keepFresh, root, sessionUrl, withQuery } from "../page.js";
import { ago, empty, link, soft } from "../parts.js";
import { pagedList, table } from "../table.js";

function contactName({ whatsApp: { contact }, contactId }) {
  return (
    contact.name || (contact.phoneNumber ? `+${contact.phoneNumber}` : `${gettext("Visitor")} ${contactId.slice(-6)}`)
  );
}

const COLUMNS = [
  [gettext("Contact"), (session) => link(sessionUrl(session.sessionId), contactName(session))],
  [gettext("Channel"), (session) => given.channels.find(({ id }) => id === session.channelId)?.name],
  [gettext("Flow"), (session) => session.flowName],
  [gettext("Block"), (session) => session.blockName],
  [gettext("In the block for"), (session) => since(session.currentBlockEnteredAt ?? session.startedAt)],
  [gettext("Last message"), (session) => ago(session.lastInteractionAt)],
];

function start() {
  const routerId = [gettext("Router"), () => given.routers.map(({ id, name }) => [id, name])];
  const filters = filterBar({ ...FILTERS, routerId }, () => refresh());
  const sessions = pagedList(
    (page) => element("div", { class: "flowai-card" }, table(COLUMNS, page)),
    () => gettext("No conversation with the bot matches right now."),
  );
  const elsewhere = gettext("Conversations with an attendant or an AI agent open from their tickets.");
  root.append(filters, sessions, soft(elsewhere, " ", link("/admin/desk/", gettext("Go to the desk"))));

  const refresh = keepFresh(() => {
    const { routerId, ...values } = filters.values;
    return sessions.load(withQuery(`/api/routers/${encodeURIComponent(routerId)}/sessions/active`, values));
  }, 3000);
}

if (given.routers.length) start();
else root.append(empty(gettext("There is no bot yet. Load a bot file to make the first.")));
