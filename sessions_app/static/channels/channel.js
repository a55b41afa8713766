import { element } from "../flowai/dom.js";
import { clock } from "../flowai/time.js";
import { toast } from "../flowai/ui.js";

for (const time of document.querySelectorAll(".channel time")) time.textContent = clock(time.dateTime);

// Browsers offer the clipboard to secure pages only. Elsewhere a click selects the text.
for (const code of navigator.clipboard ? document.querySelectorAll(".channel-copy code") : []) {
  const copy = () => navigator.clipboard.writeText(code.textContent).then(() => toast(gettext("Copied.")));
  code.after(element("button", { class: "flowai-button", type: "button", onclick: copy }, gettext("Copy")));
}
