import { badge, button, div, element, fill, number, soft } from "../kit.js";
import { placeName } from "../words.js";
import { openInSimulator, saveConversationButton } from "./tests.js";

const KINDS = {
  freezes: ["danger", gettext("Would freeze"), gettext("At %(place)s")],
  path: ["warning", gettext("Another path"), gettext("After %(place)s: %(goes)s instead of %(went)s")],
  request: ["warning", gettext("New request"), gettext("At %(place)s, a request that has no recorded answer")],
  wording: ["", gettext("Other words"), gettext("At %(place)s")],
};

function exampleView({ conversationId, step, before, after, error, script }) {
  const side = (title, tag, replies) =>
    div(
      "grow",
      soft(title),
      replies.map((text) => element(tag, {}, text)),
    );
  const simulate = () => openInSimulator({ ...script, steps: script.steps.slice(0, step + 1) });
  const { say } = script.steps[step];
  return div(
    "replay-example",
    say && element("p", {}, fill(gettext("The contact wrote: %(say)s"), { say })),
    div("sides", side(gettext("It was answered"), "del", before), side(gettext("It would be answered"), "ins", after)),
    error && element("p", { class: "danger" }, error),
    div(
      "flowai-row",
      button(gettext("Open in the simulator"), simulate, { symbol: "play_arrow" }),
      saveConversationButton(conversationId),
    ),
  );
}

function differenceView({ kind, isNew, place, went, goes, conversationIds, examples }) {
  const [tone, label, sentence] = KINDS[kind];
  const name = (spot) => (spot ? placeName(spot) : gettext("a stop"));
  const where = fill(went || goes || kind !== "path" ? sentence : gettext("At %(place)s"), {
    place: place ? placeName(place) : gettext("Start"),
    went: name(went),
    goes: name(goes),
  });
  const count = conversationIds.length;
  const summary = element(
    "summary",
    { class: "list-row" },
    badge(label, isNew ? tone : ""),
    div("grow", where, !isNew && soft(gettext("Already so in the published version."))),
    soft(fill(ngettext("%(count)s conversation", "%(count)s conversations", count), { count: number(count) })),
  );
  const hidden = soft(gettext("You may not see what was said in these conversations."));
  return element("details", { class: "difference" }, summary, examples.length ? examples.map(exampleView) : hidden);
}

/** The replay's section of the publish dialog: its `tone`, its `text` in brief, and its `body`. */
export function replayView({ replayed, inexact, differences }) {
  if (!replayed) return { tone: "", text: gettext("No real conversation yet") };
  const total = (wanted) =>
    differences.filter((one) => one.isNew && wanted(one.kind)).flatMap((one) => one.conversationIds).length;
  const counts = { replayed, changed: total(() => true), frozen: total((kind) => kind === "freezes") };
  const texts = {
    good: gettext("Your changes affect none of %(replayed)s"),
    warning: gettext("%(changed)s of %(replayed)s would go differently"),
    danger: gettext("%(changed)s of %(replayed)s would go differently, and %(frozen)s would freeze"),
  };
  const tone = counts.frozen ? "danger" : counts.changed ? "warning" : "good";
  const doubt = gettext("Not reproduced exactly, as when a script draws a random number: %(inexact)s.");
  return {
    tone,
    text: fill(texts[tone], counts),
    body: [...differences.map(differenceView), inexact > 0 && soft(fill(doubt, { inexact }))],
  };
}
