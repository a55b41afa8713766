import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { toast } from "../flowai/ui.js";
import { amount, aside, drawTranscript, figures, mood, seconds } from "./transcript.js";

const byId = (id) => document.getElementById(id);
const { routerId, agentId, endReasons } = JSON.parse(byId("setup").textContent);
const path = `/api/routers/${encodeURIComponent(routerId)}/agents/${encodeURIComponent(agentId)}/playground`;
const [composer, start] = [byId("composer"), byId("start")];

let turn = null;
let tokens = 0;

function ending() {
  if (!turn?.endReason) return null;
  const text = [endReasons[turn.endReason] ?? turn.endReason, turn.detail].filter(Boolean).join("\n");
  return element("p", { class: `flowai-notice agents-ending ${turn.endReason === "frozen" ? "danger" : ""}` }, text);
}

/** `waitingFor` is the text that the agent has not answered yet. */
function draw(waitingFor) {
  const messages = [...(turn?.messages ?? []), ...(waitingFor ? [{ role: "user", content: waitingFor }] : [])];
  const invitation = !messages.length && element("p", { class: "flowai-empty" }, gettext("Say something to start."));
  drawTranscript(byId("transcript"), messages, invitation, waitingFor && aside(gettext("Thinking…")), ending());
  byId("figures").replaceChildren(
    ...figures(
      [gettext("Tokens"), amount(tokens)],
      [gettext("Latency"), seconds(turn?.latencyMs)],
      [gettext("Sentiment"), mood(turn?.sentiment)],
    ),
  );
  const saved = Object.entries(turn?.variables ?? {}).map(([name, value]) => `${name} = ${value}`);
  byId("saved").replaceChildren(element("pre", { class: "flowai-code" }, saved.join("\n")));
  byId("saved").hidden = !saved.length;
  for (const control of composer.elements) control.disabled = Boolean(waitingFor || turn?.endReason);
  byId("restart").disabled = Boolean(waitingFor);
  start.querySelector("fieldset").disabled = messages.length > 0;
  composer.elements.text.focus();
}

function startingVariables() {
  const lines = start.elements.variables.value.matchAll(/^([^=\n]+)=(.*)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name.trim(), value.trim()]));
}

composer.onsubmit = async (event) => {
  event.preventDefault();
  const text = composer.elements.text.value;
  const before = { contactName: start.elements.contactName.value, variables: startingVariables() };
  composer.reset();
  draw(text);
  try {
    turn = await api("POST", path, { text, conversationId: turn?.conversationId, ...before });
    tokens += turn.tokens;
  } catch (error) {
    composer.elements.text.value = text;
    toast(error.message, "danger");
  }
  draw();
};
start.onsubmit = (event) => event.preventDefault();
byId("restart").onclick = () => {
  [turn, tokens] = [null, 0];
  draw();
};
draw();
