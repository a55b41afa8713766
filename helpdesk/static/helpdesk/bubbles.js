import { element, webUrl } from "../flowai/dom.js";
import { icon } from "./parts.js";

const language = document.documentElement.lang;
const URL_IN_TEXT = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]'])/;
const TICKS = {
  pending: ["schedule", gettext("Waiting to be sent")],
  unknown: ["help", gettext("Not confirmed")],
  sent: ["check", gettext("Sent")],
  delivered: ["done_all", gettext("Delivered")],
  read: ["done_all", gettext("Read")],
  failed: ["error", gettext("Failed")],
};

const time = (moment) => new Date(moment).toLocaleTimeString(language, { timeStyle: "short" });

function link(url, ...children) {
  return element("a", { class: "flowai-link", href: webUrl(url), target: "_blank", rel: "noreferrer" }, ...children);
}

function paragraph(text) {
  return element("p", {}, text.split(URL_IN_TEXT).map((piece, place) => (place % 2 ? link(piece, piece) : piece)));
}

function drawFile({ type, file }) {
  if (file.state === "pending") return element("p", { class: "flowai-soft" }, gettext("Fetching the file…"));
  if (!file.url) return element("p", { class: "desk-failure" }, file.failure);
  const src = webUrl(file.url);
  if (["image", "sticker"].includes(type)) return link(src, element("img", { src, alt: file.name, loading: "lazy" }));
  if (["audio", "video"].includes(type)) return element(type, { src, controls: true, preload: "none" });
  return element("p", { class: "desk-file" }, icon("description"), link(src, file.name || gettext("Download")));
}

function tick(status) {
  const [name, label] = TICKS[status];
  return element("span", { class: `desk-tick ${status}`, role: "img", title: label, "aria-label": label }, icon(name));
}

function remark(...pieces) {
  return element("p", { class: "desk-remark" }, pieces.filter(Boolean).join(" · "));
}

export function drawMessage(message) {
  const { direction, label, quoted, text, lines = [], options = [], authorName, createdAt, status } = message;
  if (message.isNotice) return remark(label, text, ...lines, quoted && `“${quoted.text}”`, time(createdAt));
  const speaker = direction === "out" && (authorName ?? gettext("Automatic"));
  const edited = message.isEdited && element("span", { title: message.originalText }, `${gettext("edited")} · `);
  return element(
    "div",
    { class: `flowai-bubble ${direction} ${authorName ? "person" : ""}`, "data-position": message.position },
    label && element("p", { class: "desk-kind" }, label),
    quoted && element("blockquote", {}, quoted.text),
    message.file && drawFile(message),
    text && paragraph(text),
    lines.map(paragraph),
    message.link && element("p", {}, link(message.link.url, message.link.label || message.link.url)),
    options.length > 0 && element("ul", {}, options.map((title) => element("li", {}, title))),
    message.failure && element("p", { class: "desk-failure" }, message.failure),
    element("small", {}, speaker && `${speaker} · `, edited, time(createdAt), status && tick(status)),
  );
}

export function drawEvent({ kind, text, actorName, createdAt }) {
  if (kind !== "noted") return remark(text, actorName, time(createdAt));
  const signature = element("small", {}, [gettext("Private note"), actorName, time(createdAt)].join(" · "));
  return element("div", { class: "flowai-bubble out note" }, paragraph(text), signature);
}

export function drawDay({ day }) {
  return element("p", { class: "desk-remark day" }, new Date(day).toLocaleDateString(language, { dateStyle: "full" }));
}
