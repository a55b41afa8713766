import { api } from "../../flowai/api.js";
import { element } from "../../flowai/dom.js";
import { clock } from "../../flowai/time.js";
import { cause } from "../cause.js";
import { dryRun } from "../dry-run.js";
import { asText } from "../forms.js";
import { given, incidentUrl, keepFresh, root, sessionApi, show, withQuery } from "../page.js";
import { badge, card, code, facts, link, notice, row, soft, stack } from "../parts.js";
import { sessionActions } from "../session-actions.js";
import { bubble, change, earlierError } from "../session-history.js";
import { trace } from "../trace.js";
import { OBSTACLES, fill, placeName } from "../words.js";

const MODES = {
  flow: gettext("With the bot"),
  human: gettext("With an attendant"),
  agent: gettext("With an AI agent"),
};

const [header, actions, why, path, memory, past] = [stack(), row(), stack(), stack(), stack(), stack()];
const conversation = element("div", { class: "flowai-transcript console-conversation", role: "log" });
const trial = card(
  gettext("Try before resuming"),
  dryRun(() => ({ sessionId: given.sessionId })),
);
const columns = [stack(why, trial, path, past), stack(card(gettext("Conversation"), conversation), memory)];
const page = stack(
  element("div", { class: "flowai-row spread" }, header, actions),
  element("div", { class: "console-columns" }, columns),
);
root.append(Object.assign(page, { hidden: true }));
let latest;

function state(session) {
  if (!session) return badge(gettext("Ended or expired"));
  return session.frozenByError ? badge(gettext("Frozen"), "danger") : badge(MODES[session.mode], "good");
}

function title({ contact, phone, channel, session, place }) {
  const ticket = (session?.helpdesk ?? session?.agentState)?.ticketId;
  const where = session?.currentBlockEnteredAt && {
    place: placeName(place),
    time: clock(session.currentBlockEnteredAt),
  };
  const details = [phone && `+${phone}`, channel, where && fill(gettext("At %(place)s since %(time)s"), where)];
  return element(
    "div",
    {},
    row(element("h2", { class: "flowai-figure console-name" }, contact), state(session)),
    row(
      soft(details.filter(Boolean).join(" · ")),
      ticket && link(withQuery("/admin/desk/", { ticket }), gettext("Open the ticket")),
    ),
  );
}

function whyItFroze({ routerId, error, obstacle }) {
  const others = link(incidentUrl(error.incidentId), gettext("See all sessions with this cause"));
  return card(
    gettext("What broke"),
    cause(routerId, error),
    others,
    obstacle && notice("warning", OBSTACLES[obstacle]),
  );
}

function whatItHolds({ session, redirectStack }) {
  const variables = Object.entries(session.variables).map(([name, value]) => [name, code(asText(value))]);
  const returns = redirectStack.map((place) => element("li", {}, placeName(place)));
  return [
    card(gettext("Variables"), variables.length ? facts(...variables) : soft(gettext("No variable is set."))),
    card(
      gettext("Redirect stack"),
      soft(returns.length ? gettext("Where each return leads, the next one first.") : gettext("No flow to return to.")),
      returns.length > 0 && element("ol", { class: "console-returns" }, returns),
    ),
  ];
}

const refresh = keepFresh(async () => {
  latest = await api("GET", `${sessionApi(given.sessionId)}/diagnosis`);
  const { session, error, earlierErrors, changes } = latest;
  [page.hidden, trial.hidden] = [false, !(error && given.canChange)];
  show(header, title(latest));
  show(actions, session && given.canChange && sessionActions(() => latest, refresh));
  show(why, error && whyItFroze(latest));
  show(path, card(error ? gettext("The run that failed") : gettext("The last run"), trace(latest.trace)));
  show(memory, session && whatItHolds(latest));
  show(
    past,
    changes.length > 0 && card(gettext("Changes by supervisors"), changes.map(change)),
    earlierErrors.length > 0 && card(gettext("Earlier errors"), earlierErrors.map(earlierError)),
  );
  if (show(conversation, latest.messages.map(bubble))) conversation.scrollTop = conversation.scrollHeight;
}, 2000);
