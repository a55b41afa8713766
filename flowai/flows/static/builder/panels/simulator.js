/** The conversation is a script that the server plays from its start each time, so it follows every edit. */

import { api } from "../../flowai/api.js";
import { named } from "../forms/schema.js";
import { button, checkbox, div, element, fill, icon, iconButton, input, menu, reporting, show, tabs } from "../kit.js";
import { flush, openFlow } from "../state/drafts.js";
import { setIn } from "../state/paths.js";
import { routerUrl } from "../state/server.js";
import { emit, on, store, update } from "../state/store.js";
import { ask, askForMock, askHowAgentEnds, askHowTicketCloses, cueView, saveAsTest, systemLine } from "./cues.js";
import { pathOf, traceView, variablesView } from "./trace.js";
import { bubbles } from "./whatsapp.js";

const STATES = {
  human: ["support_agent", gettext("With an attendant")],
  agent: ["neurology", gettext("With an AI agent. No model is called here.")],
  ended: ["flag", gettext("The session has ended")],
};
const ATTACHMENTS = [
  { label: gettext("Image"), symbol: "image", cue: { type: "image" } },
  { label: gettext("Document"), symbol: "description", cue: { type: "document" } },
  {
    label: gettext("Location"),
    symbol: "location_on",
    cue: { type: "location", details: { latitude: -23.56, longitude: -46.65 } },
  },
];

const newScript = (contact = {}) => ({ contact, startAt: new Date().toISOString(), steps: [] });

export class Simulator {
  #script = newScript();
  #result = null;
  #usesRealHttp = false;
  #queue = Promise.resolve();

  constructor() {
    this.log = element("div", { class: "wa-chat", role: "log" });
    this.actions = div("simulator-actions");
    this.box = input({ placeholder: gettext("Write as the contact"), "aria-label": gettext("Write as the contact") });
    this.details = tabs([
      [gettext("Variables"), (node) => show(node, variablesView(this.#result))],
      [gettext("Trace"), (node) => (show(node, traceView(this.#result)).parentNode.scrollTop = node.scrollHeight)],
    ]);
    this.details.firstChild.append(checkbox(gettext("Real HTTP"), false, (isOn) => this.#useRealHttp(isOn)));
    this.save = iconButton("science", gettext("Save as a test"), () => saveAsTest(this.#result.test));
    const header = element(
      "header",
      {},
      element("h2", {}, gettext("Simulator")),
      this.save,
      iconButton("person", gettext("Choose the contact"), () => this.#chooseContact()),
      iconButton("restart_alt", gettext("Start over"), () => this.open(newScript(this.#script.contact))),
      iconButton("close", gettext("Close"), () => this.toggle()),
    );
    const attributes = { class: "panel simulator", hidden: true, "aria-label": gettext("Simulator") };
    this.node = element("aside", attributes, header, this.log, this.actions, this.#composer(), this.details);
    on("saved", () => this.node.hidden || this.#play((script) => script, { isQuiet: true }));
    on("simulate", ({ script }) => this.open(script));
  }

  toggle() {
    if (this.node.hidden) return this.open(this.#script);
    this.node.hidden = true;
    update({ run: null });
  }

  open({ contact, source, startAt, steps }) {
    this.node.hidden = false;
    this.box.focus();
    return this.#play(() => ({ contact, source, startAt, steps }));
  }

  #composer() {
    const attach = (event) =>
      menu(
        event.currentTarget,
        ATTACHMENTS.map((item) => ({ ...item, run: () => this.#add(item.cue) })),
      );
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.box.value.trim()) this.#add({ say: this.box.value });
      this.box.value = "";
    };
    const send = element("button", { class: "icon-button", "aria-label": gettext("Send") }, icon("send"));
    return element(
      "form",
      { onsubmit },
      iconButton("attach_file", gettext("Send something else"), attach),
      this.box,
      send,
    );
  }

  async #chooseContact() {
    const [title, schema] = [gettext("Choose the contact"), named("ScriptedContact")];
    const contact = await ask(title, gettext("Start over"), schema, this.#script.contact ?? {}, { skip: ["id"] });
    if (contact) await this.open(newScript(contact));
  }

  /** The conversation is played again from its first request that was not sent. */
  #useRealHttp(isOn) {
    this.#usesRealHttp = isOn;
    const first = this.#result?.steps.findIndex((step) => step.unanswered.length) ?? -1;
    if (!isOn || first < 0) return;
    const cues = this.#script.steps.slice(first);
    this.#play((script) => ({ ...script, steps: script.steps.slice(0, first) }), { isQuiet: true });
    cues.forEach((cue) => this.#add(cue));
  }

  #add(cue) {
    return cue && this.#play((script) => ({ ...script, steps: [...script.steps, cue] }), { isNew: true });
  }

  /** One at a time, since each builds on the script that the one before left. */
  #play(change, options = {}) {
    this.#queue = this.#queue.then(reporting(() => this.#run(change(this.#script), options)));
    return this.#queue;
  }

  async #run(script, { isNew, isQuiet }) {
    const realHttp = Boolean(isNew && this.#usesRealHttp);
    await flush();
    try {
      this.#result = await api("POST", routerUrl("simulate"), { script, realHttp });
    } catch (error) {
      if (!error.body?.errors) throw error;
      if (!isNew) this.#script = script;
      return this.#showErrors(error.body.errors);
    }
    // A real answer is kept, so that playing the script again sends nothing.
    const last = script.steps.length - 1;
    this.#script = realHttp ? setIn(script, ["steps", last, "http"], this.#result.steps[last].http) : script;
    if (realHttp) this.#result.steps[last].unanswered = [];
    this.#draw();
    if (this.node.hidden) return;
    const run = pathOf(this.#result);
    update({ run });
    if (isQuiet || !run.flowId) return;
    if (run.flowId !== store.flow.id) await openFlow(run.flowId);
    emit("reveal", { id: run.blockId });
  }

  #showErrors(errors) {
    const lines = errors.slice(0, 3).map(({ path, message }) => div("wa-system danger", `${path}: ${message}`));
    show(
      this.log,
      systemLine("error", gettext("The draft has errors. The conversation goes on once they are fixed."), "danger"),
      lines,
    );
    show(this.actions);
  }

  #stepView(step, index, steps) {
    const onTap = (tap, say) => this.#add({ tap, say });
    const call = (answer, position) => {
      const change = async () => {
        const mock = await askForMock(answer);
        if (mock) await this.#play((script) => setIn(script, ["steps", index, "http"], step.http.with(position, mock)));
      };
      const isMadeUp = step.unanswered.includes(position);
      const outcome = isMadeUp
        ? gettext("Not sent. Click to write its answer, or turn on Real HTTP.")
        : (answer.error ?? answer.status ?? 200);
      const look = { kind: `wa-system ${isMadeUp ? "warning" : ""}`, title: gettext("Change this answer") };
      return button(`${answer.method} ${answer.url} → ${outcome}`, change, { ...look, symbol: "edit" });
    };
    const hasMoved = step.state !== steps[index - 1]?.state || step.trace.length > 0;
    return [
      cueView(this.#script.steps[index]),
      ...step.http.map(call),
      ...step.messages.flatMap((message) => bubbles(message, onTap)),
      step.error && systemLine("ac_unit", fill(gettext("Frozen: %(error)s"), step), "danger"),
      hasMoved && STATES[step.state] && systemLine(...STATES[step.state]),
    ];
  }

  #draw() {
    const { steps, hasTimer } = this.#result;
    const hint = systemLine("info", gettext("This runs your drafts. It reaches no real contact."));
    show(this.log, hint, steps.flatMap(this.#stepView, this));
    const state = steps.at(-1)?.state;
    const offer = (label, symbol, cueOf) => button(label, async () => this.#add(await cueOf()), { symbol });
    show(
      this.actions,
      hasTimer && offer(gettext("Fire the timer"), "timer", () => ({ timeout: true })),
      ["human", "frozen"].includes(state) && offer(gettext("Close the ticket"), "task_alt", askHowTicketCloses),
      state === "agent" && offer(gettext("End the agent"), "task_alt", askHowAgentEnds),
    );
    this.log.scrollTop = this.log.scrollHeight;
    this.save.disabled = !steps.length;
    this.details.redraw();
  }
}
