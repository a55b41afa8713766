import { api } from "../flowai/api.js";
import { element } from "../flowai/dom.js";
import { dialog, toast } from "../flowai/ui.js";
import { askHowToResume, askToDelete, placePicker, variablesEditor } from "./forms.js";
import { sessionApi } from "./page.js";
import { button, notice } from "./parts.js";
import { OBSTACLES } from "./words.js";

/** The buttons that change a session. `current()` gives its latest diagnosis. */
export function sessionActions(current, onSent) {
  async function send(method, path, body) {
    await api(method, sessionApi(current().sessionId) + path, body);
    toast(gettext("Sent to the session."));
    onSent();
  }

  function resume() {
    const { sessionId, routerId, session, obstacle } = current();
    askHowToResume({
      title: gettext("Resume this session"),
      routerId,
      sampleId: sessionId,
      variables: session.variables,
      warnings: obstacle ? [OBSTACLES[obstacle]] : [],
      send: (how) => send("POST", "/unfreeze", how),
    });
  }

  function editVariables() {
    const editor = variablesEditor(current().session.variables);
    const onSubmit = () => send("PATCH", "/variables", { variables: editor.edits() });
    dialog({ title: gettext("Edit variables"), body: [editor], submit: gettext("Save"), onSubmit });
  }

  async function redirect() {
    const where = await placePicker(current().routerId);
    if (!where) return;
    const atOnce = element("input", { type: "checkbox", checked: true });
    const body = [
      current().session.mode !== "flow" && notice("warning", gettext("This closes the session's ticket.")),
      where,
      element(
        "label",
        { class: "flowai-row" },
        atOnce,
        gettext("Run the block now, not at the contact's next message"),
      ),
    ];
    function onSubmit() {
      const [flowId, blockId] = where.place();
      return send("POST", "/redirect", { flowId, blockId, executeOnEntry: atOnce.checked });
    }
    dialog({ title: gettext("Redirect this session"), body, submit: gettext("Redirect"), onSubmit });
  }

  function end() {
    askToDelete({
      title: gettext("End this session?"),
      submit: gettext("End session"),
      send: () => send("DELETE", ""),
    });
  }

  return [
    current().session.frozenByError
      ? button(gettext("Resume…"), resume, "primary")
      : button(gettext("Redirect…"), redirect),
    button(gettext("Edit variables…"), editVariables),
    button(gettext("End session…"), end, "danger"),
  ];
}
