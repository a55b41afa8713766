/** The simulator's small dialogs, and how each step of a script is shown. */

import { api } from "../../flowai/api.js";
import { dialog, toast } from "../../flowai/ui.js";
import { standaloneForm } from "../forms/form.js";
import { named } from "../forms/schema.js";
import { div, element, fill, freeId, icon, slug } from "../kit.js";
import { routerUrl } from "../state/server.js";
import { typeLabel } from "../words.js";

export const systemLine = (symbol, text, tone = "") => div(`wa-system ${tone}`, icon(symbol), text);

const EVENTS = {
  timeout: ["timer", gettext("The timer fired")],
  closeTicket: ["task_alt", gettext("The ticket was closed")],
  endAgent: ["task_alt", gettext("The agent finished")],
  resume: ["play_arrow", gettext("The session was resumed")],
  redirect: ["alt_route", gettext("The session was redirected")],
  setVariables: ["data_object", gettext("Variables were edited")],
  editContact: ["person_edit", gettext("The contact was edited")],
};

export function cueView(cue) {
  const event = Object.keys(EVENTS).find((name) => name in cue);
  if (event) return systemLine(...EVENTS[event]);
  const text = cue.say || cue.tap || (cue.type && `[${typeLabel(cue.type)}]`);
  return text && div("wa-bubble mine", element("p", {}, text));
}

/** Resolves to the value that was filled in, or to undefined. */
export async function ask(title, submit, schema, value, options) {
  const form = standaloneForm(schema, value, options);
  return (await dialog({ title, submit, body: form.node })) ? form.value : undefined;
}

export function askForMock(call) {
  const title = `${call.method} ${call.url}`;
  return ask(title, gettext("Use this answer"), named("MockedCall"), call, { skip: ["method", "url"] });
}

export async function askHowTicketCloses() {
  const schema = { title: "Ticket", properties: { tags: { type: "array", items: { type: "string" } } } };
  const ticket = await ask(gettext("Close the ticket"), gettext("Close the ticket"), schema, {});
  return ticket && { closeTicket: { ticket } };
}

export async function askHowAgentEnds() {
  const skip = ["flowId", "blockId"];
  const endAgent = await ask(gettext("End the agent"), gettext("End the agent"), named("AgentEnding"), {}, { skip });
  return endAgent && { endAgent };
}

export async function saveAsTest(test) {
  const taken = (await api("GET", routerUrl("tests"))).results.map(({ id }) => id);
  const usual = fill(gettext("Test %(count)s"), { count: taken.length + 1 });
  const name = (
    test.steps
      .map((step) => step.say)
      .filter(Boolean)
      .join(" › ") || usual
  )
    .slice(0, 80)
    .toWellFormed();
  const id = freeId(slug(name) || "test", taken);
  await api("PUT", routerUrl("tests", id), { ...test, id, name });
  toast(fill(gettext("Saved the test “%(name)s”."), { name }));
}
