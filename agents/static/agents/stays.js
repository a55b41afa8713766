import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { connect } from "../flowai/socket.js";
import { since } from "../flowai/time.js";
import { toast } from "../flowai/ui.js";
import { close, handOff } from "./stepping_in.js";
import { amount, aside, drawTranscript, figures, mood, seconds } from "./transcript.js";

// Under load a hint comes ten times a second. And a hint can be lost, so the page also looks by itself.
const PAUSE_MS = 1000;
const CATCH_UP_MS = 10_000;

const byId = (id) => document.getElementById(id);
const transcript = element("div", { class: "flowai-transcript agents-scroll", role: "log" });
const [heading, numbers] = [element("h2", { class: "flowai-heading" }), element("dl", { class: "agents-figures" })];
let chosenId = null;
let pageCount = 1;
let isLoading = false;
let isStale = false;

function row(stay) {
  const cell = (...children) => element("td", {}, ...children);
  const amounts = [amount(stay.turnCount), amount(stay.toolCalls), amount(stay.tokens), seconds(stay.latencyMs)];
  return element(
    "tr",
    { "aria-current": String(stay.ticketId === chosenId), onclick: () => choose(stay.ticketId) },
    cell(
      element("button", { class: "flowai-link", type: "button", id: stay.ticketId }, stay.contactName),
      element("small", {}, stay.preview),
    ),
    cell(stay.agentName, element("small", {}, stay.isThinking ? gettext("Thinking…") : since(stay.openedAt))),
    cell(mood(stay.sentimentHistory.at(-1))),
    amounts.map((text) => element("td", { class: "amount" }, text)),
  );
}

function drawList(stays, hasMore) {
  const focusedId = document.activeElement.closest("#rows") && document.activeElement.id;
  byId("rows").replaceChildren(...stays.map(row));
  if (focusedId) byId(focusedId)?.focus();
  [byId("list").hidden, byId("empty").hidden, byId("more").hidden] = [!stays.length, stays.length > 0, !hasMore];
}

function drawStay(stay) {
  byId("stay").hidden = !stay;
  if (!stay) return;
  const moods = stay.sentimentHistory.slice(-8).map((sentiment) => mood(sentiment, false));
  heading.textContent = `${stay.contactName} · #${stay.number}`;
  numbers.replaceChildren(
    ...figures(
      [gettext("AI agent"), stay.agentName],
      [gettext("Tokens"), amount(stay.tokens)],
      [gettext("Latency"), seconds(stay.latencyMs)],
      [gettext("Sentiment"), moods.length ? element("span", { class: "agents-moods" }, moods) : "–"],
    ),
  );
  drawTranscript(transcript, stay.messages, stay.isThinking && aside(gettext("Thinking…")));
}

async function load() {
  const stays = [];
  let next = "/api/stays";
  for (let page = 0; next && page < pageCount; page++) {
    const answer = await api("GET", next);
    stays.push(...answer.results);
    next = answer.next;
  }
  drawList(stays, Boolean(next));
  await loadChosen(stays.some((stay) => stay.ticketId === chosenId) || Boolean(next));
}

async function loadChosen(mayBeOpen = true) {
  const id = chosenId;
  const gone = (error) => (error.status === 404 ? null : Promise.reject(error));
  const stay = id && mayBeOpen ? await api("GET", `/api/stays/${id}`).catch(gone) : null;
  if (id === chosenId) drawStay(stay);
}

async function refresh() {
  isStale = true;
  if (isLoading) return;
  isLoading = true;
  while (isStale) {
    isStale = false;
    await load().catch((error) => error.status && toast(error.message, "danger"));
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  isLoading = false;
}

function choose(ticketId) {
  chosenId = ticketId;
  transcript.replaceChildren();
  for (const line of byId("rows").children) line.ariaCurrent = String(line.querySelector("button").id === ticketId);
  loadChosen().catch((error) => toast(error.message, "danger"));
}

function button(label, look, act) {
  const onclick = () =>
    act(chosenId).then(
      (isDone) => isDone && (choose(null), refresh()),
      (error) => toast(error.message, "danger"),
    );
  return element("button", { class: `flowai-button ${look}`, type: "button", onclick }, label);
}

const dismiss = element(
  "button",
  { class: "flowai-button", type: "button", "aria-label": gettext("Close"), onclick: () => choose(null) },
  element("span", { class: "material-symbols-outlined" }, "close"),
);
const actions = [button(gettext("End the stay"), "", close), button(gettext("Hand to a person"), "primary", handOff)];
byId("stay").append(
  element("header", { class: "flowai-row spread" }, heading, dismiss),
  numbers,
  transcript,
  element("div", { class: "flowai-row end" }, actions),
);
byId("more").onclick = () => {
  pageCount += 1;
  refresh();
};
connect("/ws/stays", {
  onFrame: () => {
    byId("offline").hidden = true;
    refresh();
  },
  onClose: (isRefused) => (isRefused ? location.reload() : (byId("offline").hidden = false)),
});
setInterval(refresh, CATCH_UP_MS);
