/** What floats over the canvas: the list of checks, the traffic's period and the warnings about saving. */

import { api } from "../../flowai/api.js";
import { showVersions } from "../dialogs/versions.js";
import { button, div, element, fill, icon, notice, reporting, select, show, span } from "../kit.js";
import { goTo, reloadFlow } from "../state/drafts.js";
import { flowUrl, latestOnly } from "../state/server.js";
import { on, store, update } from "../state/store.js";
import { placeName } from "../words.js";

const MOST_LISTED = 100;

export function findingRows(findings, onPick = () => {}) {
  return findings.slice(0, MOST_LISTED).map((finding) => {
    const pick = () => {
      onPick();
      return goTo(finding);
    };
    const row = button("", pick, { kind: `finding-row ${finding.severity}`, symbol: finding.severity });
    row.append(span("", element("strong", {}, placeName(finding)), " ", finding.message));
    return row;
  });
}

export function countsOf(findings) {
  const errors = findings.filter((finding) => finding.severity === "error").length;
  const warnings = findings.length - errors;
  const parts = [
    errors && fill(ngettext("%(errors)s error", "%(errors)s errors", errors), { errors }),
    warnings && fill(ngettext("%(warnings)s warning", "%(warnings)s warnings", warnings), { warnings }),
  ];
  const [tone, symbol] = errors ? ["danger", "error"] : warnings ? ["warning", "warning"] : ["good", "check_circle"];
  return { tone, symbol, text: parts.filter(Boolean).join(", ") || gettext("No problems") };
}

export function checksList() {
  const [summary, list] = [element("summary"), div("finding-list")];
  on("findings", () => {
    const { tone, symbol, text } = countsOf(store.findings);
    show(summary, icon(symbol), text).className = tone;
    show(list, findingRows(store.findings));
  });
  return element("details", { class: "checks floating" }, summary, list);
}

export function trafficPicker() {
  const periods = [
    ["off", gettext("Traffic: hidden")],
    ["", gettext("Traffic: this version")],
    ["?hours=24", gettext("Traffic: 24 hours")],
    ["?hours=168", gettext("Traffic: 7 days")],
    ["?hours=720", gettext("Traffic: 30 days")],
  ];
  const latest = latestOnly();
  const load = reporting(async () => {
    const request =
      picker.value === "off" || picker.hidden ? Promise.resolve(null) : api("GET", flowUrl("traffic") + picker.value);
    update({ traffic: await latest(request) });
  });
  const picker = select(periods, "", load, {
    class: "flowai-input traffic floating",
    "aria-label": gettext("Traffic"),
  });
  on("opened published", load);
  on("flow", () => (picker.hidden = !store.flow.publishedVersion));
  return picker;
}

export function banner() {
  const node = element("div", { class: "banner", role: "alert" });
  on("saving", ({ state, message }) => {
    if (state === "saving") return;
    if (state === "failed") {
      const text = span("", gettext("Your last edits are not saved."), " ", message);
      return show(node, notice("danger", text, button(gettext("Discard"), reloadFlow)));
    }
    if (state === "stale") {
      const advice = gettext("Your last edits are not saved. After loading theirs, Undo brings yours back.");
      return show(
        node,
        notice("danger", span("", message, " ", advice), button(gettext("Load their version"), reloadFlow)),
      );
    }
    const text = gettext(
      "Version %(publishedVersion)s was published after this draft began. Publishing the draft replaces it.",
    );
    const compare = button(gettext("Compare"), showVersions);
    show(node, store.flow.isOutdated && notice("warning", span("", fill(text, store.flow)), compare));
  });
  return node;
}
