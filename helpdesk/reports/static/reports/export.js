import { element } from "../flowai/dom.js";
import { dialog, field } from "../flowai/ui.js";
import { icon, select } from "./controls.js";

/** Offers `files`, [path, label] pairs, in the form that the person's spreadsheet reads. */
export function exportButton(files, query) {
  function ask() {
    // Excel follows the computer's region, which the browser knows and the page's language may not be.
    const usual = (0.5).toLocaleString(navigator.language).includes(",") ? "semicolon" : "comma";
    const separators = [
      ["comma", gettext("English: commas, and 4.5")],
      ["semicolon", gettext("Portuguese: semicolons, and 4,5")],
    ];
    dialog({
      title: gettext("Export CSV"),
      body: [
        field(gettext("Rows"), select("path", files)),
        field(gettext("Your spreadsheet's language"), select("separator", separators, usual)),
      ],
      submit: gettext("Download"),
      onSubmit(form) {
        element("a", { href: `${form.get("path")}?${query}&separator=${form.get("separator")}`, download: "" }).click();
      },
    });
  }
  return element("button", { class: "flowai-button", onclick: ask }, icon("download"), gettext("Export CSV"));
}
