import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { sessionApi } from "./page.js";
import { button, notice, soft, stack } from "./parts.js";
import { trace } from "./trace.js";
import { fill, placeName } from "./words.js";

const VERDICTS = {
  flow: ["good", gettext("It works. The conversation would go on at %(place)s.")],
  human: ["good", gettext("It works. The contact would go to an attendant, at %(place)s.")],
  agent: ["good", gettext("It works. The contact would go to an AI agent, at %(place)s. The agent was not tried.")],
  ended: ["good", gettext("It works. The conversation would end at %(place)s.")],
  frozen: ["danger", gettext("It would freeze again, at %(place)s: %(error)s")],
  withheld: ["warning", gettext("The run stopped before calling %(call)s. What follows depends on the answer.")],
};

function report(result, callForReal) {
  const [tone, verdict] = VERDICTS[result.outcome];
  const call = result.call && `${result.call.method} ${result.call.url}`;
  const bubbles = result.messages.map((text) => element("div", { class: "flowai-bubble out" }, element("p", {}, text)));
  return [
    notice(tone, fill(verdict, { place: placeName(result), error: result.error, call })),
    call && element("div", {}, button(gettext("Try again, calling the API"), callForReal)),
    call &&
      soft(gettext("The call is real: if it charges or orders something, it will. The contact still gets nothing.")),
    bubbles.length > 0 && soft(gettext("The contact would get:")),
    bubbles.length > 0 && element("div", { class: "flowai-transcript" }, bubbles),
    element("details", {}, element("summary", { class: "flowai-link" }, gettext("Step by step")), trace(result.trace)),
  ];
}

/** A button that tries a repair and shows the result below it. `plan()` gives `sessionId` and how to resume it. */
export function dryRun(plan) {
  const output = element("div", { class: "flowai-stack console-result", role: "status" });
  const start = button(gettext("Dry run"), () => run(false));

  async function run(callApis) {
    start.disabled = true;
    output.replaceChildren(soft(gettext("Trying…")));
    try {
      const { sessionId, ...how } = plan();
      const result = await api("POST", `${sessionApi(sessionId)}/dry-run`, { ...how, callApis });
      output.replaceChildren(...report(result, () => run(true)).filter(Boolean));
    } catch (error) {
      output.replaceChildren(notice("danger", error.message));
    }
    start.disabled = false;
  }

  const promise = soft(gettext("Shows what the contact would get. It sends nothing and calls no API."));
  const node = stack(element("div", { class: "console-try" }, start, promise), output);
  return Object.assign(node, { clear: () => output.replaceChildren() });
}
