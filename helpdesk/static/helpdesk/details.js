import { element } from "../flowai/dom.js";
import { clock } from "../flowai/time.js";
import { asText, contactDialog } from "./contact.js";
import { attempt, badge, icon, iconButton, input, me, reconcile, ticketLink } from "./parts.js";

function section(title, tool, ...body) {
  return element("section", {}, element("header", {}, element("h3", {}, title), tool), ...body);
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => asText(value));
  const rows = known.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, asText(value))]);
  return rows.length > 0 && element("dl", {}, rows);
}

function drawContact(contact, view) {
  const close = iconButton("close", gettext("Hide the details"), view.toggleDetails);
  close.classList.add("desk-details-toggle");
  const edit = me.editsContacts && iconButton("edit", gettext("Edit the contact"), () => contactDialog(view, contact));
  const card = [
    [gettext("Name"), contact.name],
    [gettext("Phone"), contact.phone && `+${contact.phone}`],
    [gettext("E-mail"), contact.email],
    [gettext("First seen"), clock(contact.createdAt)],
  ];
  return section(gettext("Contact"), [edit, close], facts([...card, ...Object.entries(contact.context)]));
}

function drawTags({ tags, suggestedTags, isEditable }, view) {
  const save = (kept) => view.send("PATCH", "", { tags: kept });
  const chips = tags.map((tag) => {
    const remove = iconButton("close", gettext("Remove the tag"), () => save(tags.filter((each) => each !== tag)));
    return element("span", { class: "desk-chip" }, tag, isEditable && remove);
  });
  const box = input("tag", { list: "desk-tags", placeholder: gettext("Add a tag"), required: true, maxlength: 200 });
  box.ariaLabel = box.placeholder;
  const offers = element("datalist", { id: "desk-tags" }, suggestedTags.map((value) => element("option", { value })));
  function onsubmit(event) {
    event.preventDefault();
    attempt(() => save([...tags, box.value]));
  }
  const form = isEditable && element("form", { onsubmit }, box, offers);
  return section(gettext("Tags"), null, tags.length > 0 && element("div", { class: "flowai-row" }, chips), form);
}

function drawTicket({ openedAt, firstResponseAt, closedAt, rating, sessionId }, view) {
  const link = (href, name, label) => element("a", { class: "flowai-link desk-file", href }, icon(name), label);
  const sessionUrl = `/admin/sessions/${encodeURIComponent(sessionId)}`;
  const times = [
    [gettext("Opened"), openedAt],
    [gettext("First response"), firstResponseAt],
    [gettext("Closed"), closedAt],
  ].map(([name, moment]) => [name, moment && clock(moment)]);
  return section(
    gettext("Ticket"),
    null,
    facts([...times, [gettext("Rating"), rating && "★".repeat(rating).padEnd(5, "☆")]]),
    link(`${view.url}/transcript`, "download", gettext("Download the transcript")),
    me.seesSessions && link(sessionUrl, "account_tree", gettext("Open the session")),
  );
}

function drawPath(path) {
  const steps = path.map(({ flowName, blockName }, place) => {
    return element("li", {}, blockName, flowName !== path[place - 1]?.flowName && element("small", {}, flowName));
  });
  return section(gettext("Path through the bot"), null, element("ol", { class: "desk-path" }, steps));
}

function drawOthers(tickets, view) {
  const links = tickets.map(({ id, number, queueName, openedAt, closedAt }) => {
    const label = [`#${number}`, queueName ?? gettext("AI agent")].join(" · ");
    const state = closedAt ? element("small", {}, clock(openedAt)) : badge(gettext("In progress"), "good");
    const link = ticketLink(id, view.open, { class: "flowai-link" }, label);
    return element("p", { class: "flowai-row spread" }, link, state);
  });
  return section(gettext("Other tickets"), null, links);
}

const drawVariables = (variables) => section(gettext("Variables"), null, facts(variables));

export function drawDetails(container, ticket, view) {
  const { contact, tags, suggestedTags, session, otherTickets, openedAt, firstResponseAt, closedAt, rating } = ticket;
  const variables = Object.entries(session?.variables ?? {});
  const sections = [
    [drawContact, contact],
    (view.isInReach || tags.length) && [drawTags, { tags, suggestedTags, isEditable: view.isInReach }],
    variables.length && [drawVariables, variables],
    session?.path.length && [drawPath, session.path],
    [drawTicket, { openedAt, firstResponseAt, closedAt, rating, sessionId: ticket.sessionId }],
    otherTickets.length && [drawOthers, otherTickets],
  ];
  const tagBox = () => container.querySelector("[name=tag]");
  const isTagging = document.activeElement === tagBox();
  reconcile(container, sections.filter(Boolean), ([draw, data]) => draw(data, view));
  if (isTagging) tagBox()?.focus();
}
