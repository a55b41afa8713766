import { element } from "../flowai/dom.js";
import { given, withQuery } from "./page.js";
import { code, facts, link, notice, soft } from "./parts.js";
import { PHASES, explain, fill, placeName } from "./words.js";

const LINES_AROUND = 6;

function script(source, failed) {
  const lines = source.trimEnd().split("\n").map((text, index) => {
    const attributes = { class: `console-line ${index + 1 === failed ? "failed" : ""}`, "data-line": index + 1 };
    return element("span", attributes, text);
  });
  return code(failed ? lines.slice(Math.max(failed - 1 - LINES_AROUND, 0), failed + LINES_AROUND) : lines);
}

function editorLink(routerId, { flowId, blockId }) {
  const url = withQuery(`/admin/builder/${encodeURIComponent(routerId)}`, { flow: flowId, block: blockId });
  return element("p", {}, link(url, gettext("Open this block in the builder")));
}

/** Why a session froze. */
export function cause(routerId, error) {
  const action = error.actionName ? `${error.actionName} (${error.actionType})` : error.actionType;
  return [
    notice("danger", error.message),
    facts(
      [gettext("Block"), placeName(error)],
      [gettext("Action"), action],
      [gettext("When"), PHASES[error.phase]],
      [gettext("Request"), error.request && element("code", {}, error.request)],
      [gettext("HTTP status"), error.httpStatus],
      [gettext("Response"), error.httpResponse && code(error.httpResponse)],
      [
        error.line ? fill(gettext("Script, line %(line)s"), error) : gettext("Script"),
        error.source && script(error.source, error.line),
      ],
    ),
    error.isFlowChanged
      ? notice("good", gettext("The flow has changed since. A repair uses its latest version."))
      : soft(explain(error)[1]),
    given.canEditFlows && editorLink(routerId, error),
  ];
}
