import { connect } from "../flowai/socket.js";
import { bubble } from "./bubbles.js";
import { meetHost } from "./host.js";

// A push can be lost without the socket closing, so the history is read again now and then.
const CATCH_UP_MS = 60_000;
const TYPING_MS = 25_000;

const byId = (id) => document.getElementById(id);
const [status, problem, list, composer, text, file] = ["status", "problem", "messages", "composer", "text", "file"].map(byId);
const { channel, maxBytes } = byId("chat").dataset;
const shown = new Map();
const unsent = new Map();
let maySend = false;
let hasHistory = false;

const { credentials, tell } = await meetHost(channel, () => {
  text.focus();
  scrollToEnd();
});

const socket = connect(`/ws/chat/${channel}`, {
  onOpen: sayHello,
  onClose(isRefused) {
    maySend = false;
    status.textContent = isRefused ? gettext("This chat is closed.") : gettext("Reconnecting…");
  },
  onFrame(frame) {
    if (frame.type === "welcome") welcome(frame);
    else if (frame.type === "message") show(frame.message);
    else if (frame.type === "stored") markStored(frame.id);
    else if (frame.code === "tooFast") slowDown();
    else problem.textContent = gettext("The chat does not know you. Reload the page.");
  },
});
setInterval(sayHello, CATCH_UP_MS);

function sayHello() {
  socket.send({ type: "hello", ...credentials });
}

function welcome({ visitor, messages }) {
  if (visitor) tell({ type: "visitor", visitor: (credentials.visitor = visitor) });
  maySend = true;
  status.textContent = gettext("Online");
  const firstUnsent = list.querySelector(".unsent");
  messages.reduceRight((next, message) => show(message, next), firstUnsent);
  hasHistory = true;
  unsent.forEach((frame) => socket.send(frame));
}

function slowDown() {
  // Nothing may overtake what was refused. The next welcome sends it all again.
  maySend = false;
  status.textContent = gettext("Too many messages. They will be sent in a minute.");
}

/** Returns the message's element, which it puts before `next` unless it is there already. */
function show(message, next = null) {
  if (shown.has(message.id)) return shown.get(message.id);
  list.querySelector(".typing")?.remove();
  const node = list.insertBefore(bubble(message, (option) => say(option.title, option.id)), next);
  shown.set(message.id, node);
  if (message.content.type === "typing") setTimeout(() => node.remove(), TYPING_MS);
  else if (message.direction === "out" && hasHistory) tell({ type: "message" });
  for (const option of list.querySelectorAll(".message:has(~ .in) .option:enabled")) option.disabled = true;
  scrollToEnd();
  return node;
}

function scrollToEnd() {
  list.scrollTop = list.scrollHeight;
}

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

function showUnsent(id, words) {
  const node = show({ id, direction: "in", at: Date.now(), content: { type: "text", text: words } });
  node.classList.add("unsent");
  problem.textContent = "";
  return node;
}

function say(words, optionId = null) {
  const id = newId();
  unsent.set(id, { type: "say", id, text: words.toWellFormed(), optionId });
  showUnsent(id, words);
  if (maySend) socket.send(unsent.get(id));
  text.focus();
}

function markStored(id) {
  unsent.delete(id);
  shown.get(id)?.classList.remove("unsent");
}

async function upload(chosen) {
  if (chosen.size > maxBytes) {
    problem.textContent = interpolate(gettext("A file can have up to %s MB."), [maxBytes / 2 ** 20]);
    return;
  }
  const [id, body] = [newId(), new FormData()];
  for (const [name, value] of Object.entries({ ...credentials, id, file: chosen })) if (value) body.set(name, value);
  const waiting = showUnsent(id, chosen.name);
  const response = await fetch(`/chat/${channel}/files`, { method: "POST", body, credentials: "omit" }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  shown.delete(id);
  if (response?.ok) show(answer, waiting);
  else problem.textContent = answer?.detail ?? gettext("The file could not be sent. Try again in a moment.");
  waiting.remove();
}

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  if (text.value.trim()) say(text.value);
  text.value = "";
});

text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});

text.addEventListener("paste", ({ clipboardData }) => {
  // Text that is copied from a document comes with a picture of itself.
  if (!clipboardData.getData("text")) [...clipboardData.files].forEach(upload);
});
byId("attach").addEventListener("click", () => file.click());
file.addEventListener("change", () => {
  [...file.files].forEach(upload);
  file.value = "";
});

// An image has no height until it has loaded.
list.addEventListener("load", scrollToEnd, true);
byId("close")?.addEventListener("click", () => tell({ type: "close" }));
addEventListener("keydown", (event) => event.key === "Escape" && tell({ type: "close" }));
