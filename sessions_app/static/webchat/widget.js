// Runs on the customer's site, where the server has put `settings` before it. The chat itself is a frame. The
// visitor's id is kept here, in the site's own storage, because a browser may deny storage to another origin's frame.

const script = document.currentScript;
const server = new URL(script.src).origin;
const visitorKey = `flowai.visitor.${settings.channel}`;

const host = document.createElement("flowai-chat");
const [stylesheet, frame, launcher, badge] = ["link", "iframe", "button", "span"].map((tag) => document.createElement(tag));
let isOpen = false;
let unread = 0;

function storage(use) {
  try {
    return use(localStorage);
  } catch {
    // The browser keeps nothing at all for this site, so the chat lasts as long as the page.
    return null;
  }
}

function tell(message) {
  frame.contentWindow?.postMessage(message, server);
}

function load() {
  if (!frame.src) frame.src = server + settings.page;
}

function draw() {
  const label = isOpen ? settings.closeLabel : settings.openLabel;
  frame.hidden = !isOpen;
  badge.textContent = unread || "";
  launcher.setAttribute("aria-expanded", isOpen);
  launcher.setAttribute("aria-label", unread ? `${label}. ${settings.unreadLabel}: ${unread}` : label);
}

function toggle(shouldOpen) {
  [isOpen, unread] = [shouldOpen, 0];
  draw();
  if (!isOpen) return launcher.focus();
  load();
  frame.focus();
  if (frame.dataset.ready) tell({ type: "opened" });
}

function hear({ source, origin, data }) {
  if (source !== frame.contentWindow || origin !== server) return;
  if (data.type === "ready") {
    const { userId, userHash, userName } = script.dataset;
    const visitor = storage((kept) => kept.getItem(visitorKey));
    frame.dataset.ready = true;
    tell({ type: "credentials", credentials: userId ? { userId, userHash, name: userName } : { visitor } });
    if (isOpen) tell({ type: "opened" });
  } else if (data.type === "visitor") {
    storage((kept) => kept.setItem(visitorKey, data.visitor));
  } else if (data.type === "message" && !isOpen) {
    unread += 1;
    draw();
  } else if (data.type === "close") {
    toggle(false);
  }
}

function mount() {
  // Hidden until its styles are there, so that the page does not jump.
  host.hidden = true;
  host.style.setProperty("--accent", settings.color);
  host.style.setProperty("--on-accent", settings.isLight ? "#000" : "#fff");
  Object.assign(stylesheet, { rel: "stylesheet", href: server + settings.stylesheet, onload: () => (host.hidden = false) });
  Object.assign(launcher, { type: "button", onclick: () => toggle(!isOpen) });
  frame.title = settings.title;
  launcher.append(badge);
  host.attachShadow({ mode: "open" }).append(stylesheet, launcher, frame);
  draw();
  addEventListener("message", hear);
  document.body.append(host);
  // Someone who has talked before may have an answer coming.
  if (script.dataset.userId || storage((kept) => kept.getItem(visitorKey))) load();
}

if (![...settings.origins, server].some((origin) => origin === "*" || origin === location.origin)) {
  console.error(`FlowAI: add ${location.origin} to the allowed sites of the web chat "${settings.channel}".`);
} else if (document.body) {
  mount();
} else {
  addEventListener("DOMContentLoaded", mount);
}
