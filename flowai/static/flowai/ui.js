import { element } from "./dom.js";

const TOAST_MS = 6000;

/** `tone` is "good", "warning" or "danger". */
export function toast(text, tone = "good") {
  document.querySelector(".flowai-toast")?.remove();
  const node = element("p", { class: `flowai-notice flowai-toast ${tone}`, role: "alert", popover: "manual" }, text);
  document.body.append(node);
  node.showPopover();
  setTimeout(() => node.remove(), TOAST_MS);
}

/** A labelled form control. */
export function field(label, control) {
  return element("label", { class: "flowai-field" }, element("span", {}, label), control);
}

/** A modal form. It stays open, showing the error, if `onSubmit(formData)` throws. Resolves to whether it was sent. */
export function dialog({ title, body = [], submit, onSubmit }) {
  const problem = element("p", { class: "flowai-notice danger", role: "alert", hidden: true });
  const cancel = element("button", { class: "flowai-button", type: "button" }, submit ? gettext("Cancel") : gettext("Close"));
  const confirm = submit && element("button", { class: "flowai-button primary" }, submit);
  const heading = element("h2", { class: "flowai-heading" }, title);
  const buttons = element("div", { class: "flowai-row end" }, cancel, confirm);
  const form = element("form", { class: "flowai-stack" }, heading, body, problem, buttons);
  const node = element("dialog", { class: "flowai-card flowai-dialog", "aria-label": title }, form);

  cancel.onclick = () => node.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!confirm) return;
    confirm.disabled = true;
    try {
      await onSubmit?.(new FormData(form));
      node.close("sent");
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
      confirm.disabled = false;
    }
  };
  document.body.append(node);
  node.showModal();
  return new Promise((resolve) => {
    node.onclose = () => {
      node.remove();
      resolve(node.returnValue === "sent");
    };
  });
}
