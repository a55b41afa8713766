import { icon, iconButton } from "./parts.js";

const MUTED = "desk.muted";
const QUIET_MS = 2000;
const plainTitle = document.title;

let audio;
let soundedAt = 0;

// A browser lets a page make a sound only after a person has used it.
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => (audio ??= new AudioContext()), { once: true });
}

function chime() {
  if (!audio || localStorage.getItem(MUTED) || Date.now() - soundedAt < QUIET_MS) return;
  soundedAt = Date.now();
  const [tone, volume, now] = [new OscillatorNode(audio, { frequency: 660 }), new GainNode(audio), audio.currentTime];
  tone.frequency.setValueAtTime(880, now + 0.12);
  volume.gain.setValueAtTime(0.12, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.45);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.45);
}

export function soundButton() {
  const node = iconButton("volume_up", gettext("Sound"), () => {
    localStorage.setItem(MUTED, localStorage.getItem(MUTED) ? "" : "yes");
    draw();
    chime();
  });
  function draw() {
    node.ariaPressed = String(!localStorage.getItem(MUTED));
    node.replaceChildren(icon(localStorage.getItem(MUTED) ? "volume_off" : "volume_up"));
  }
  draw();
  return node;
}

export function askToNotify() {
  if (window.Notification?.permission === "default") Notification.requestPermission();
}

/** Calls the attendant to a ticket. */
export function alertAbout(ticket, open) {
  chime();
  if (document.hasFocus() || window.Notification?.permission !== "granted") return;
  try {
    const notification = new Notification(ticket.contactName, { body: ticket.preview, tag: ticket.id });
    notification.onclick = () => {
      focus();
      open(ticket.id);
    };
  } catch {
    // A phone's browser shows notifications only for a service worker. The sound has been played.
  }
}

export function showUnreadInTitle(count) {
  document.title = count ? `(${count}) ${plainTitle}` : plainTitle;
}
