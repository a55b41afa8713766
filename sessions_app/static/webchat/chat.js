import { connect } from "../flowai/socket.js";
import { bubble } from "./bubbles.js";

// A push can be lost without the socket closing, so the history is read again now and then.
const CATCH_UP_MS = 60_000;
const TYPING_MS = 25_000;

const [chat, status, list, composer, text] = ["chat", "status", "messages", "composer", "text"].map((id) =>
  document.getElementById(id),
);
const visitorKey = `flowai.visitor.${chat.dataset.channel}`;
const shown = new Map();
const unsent = new Map();
let isWelcomed = false;

const socket = connect(`/ws/chat/${chat.dataset.channel}`, {
  onOpen: sayHello,
  onClose(isRefused) {
    isWelcomed = false;
    status.textContent = isRefused ? gettext("This chat is closed.") : gettext("Reconnecting…");
  },
  onFrame(frame) {
    if (frame.type === "welcome") welcome(frame);
    else if (frame.type === "message") show(frame.message);
    else if (frame.type === "stored") markStored(frame.id);
    else if (frame.code === "tooFast") status.textContent = gettext("Too many messages. They will be sent in a minute.");
  },
});
setInterval(sayHello, CATCH_UP_MS);

function sayHello() {
  socket.send({ type: "hello", visitor: localStorage.getItem(visitorKey) });
}

function welcome({ visitor, messages }) {
  localStorage.setItem(visitorKey, visitor);
  isWelcomed = true;
  status.textContent = gettext("Online");
  messages.reduceRight((next, message) => show(message, next), null);
  unsent.forEach((frame) => socket.send(frame));
}

/** Returns the message's element, which it puts before `next` unless it is there already. */
function show(message, next = null) {
  if (shown.has(message.id)) return shown.get(message.id);
  list.querySelector(".typing")?.remove();
  const node = list.insertBefore(bubble(message, (option) => say(option.title, option.id)), next);
  shown.set(message.id, node);
  if (message.content.type === "typing") setTimeout(() => node.remove(), TYPING_MS);
  for (const option of list.querySelectorAll(".message:has(~ .in) .option:enabled")) option.disabled = true;
  list.scrollTop = list.scrollHeight;
  return node;
}

function say(words, optionId = null) {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  unsent.set(id, { type: "say", id, text: words.toWellFormed(), optionId });
  show({ id, direction: "in", content: { type: "text", text: words } }).classList.add("unsent");
  if (isWelcomed) socket.send(unsent.get(id));
  text.focus();
}

function markStored(id) {
  unsent.delete(id);
  shown.get(id)?.classList.remove("unsent");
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
