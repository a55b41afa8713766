import { api } from "../../flowai/api.js";
import { dialog, field } from "../../flowai/ui.js";
import { showLibrary } from "../dialogs/library.js";
import { showPublishing } from "../dialogs/publishing.js";
import { showTests } from "../dialogs/tests.js";
import { showVersions } from "../dialogs/versions.js";
import { badge, button, div, element, fill, freeId, icon, iconButton, input, menu, show, slug, span } from "../kit.js";
import { flush, listFlows, openFlow } from "../state/drafts.js";
import { flowUrl, routerUrl } from "../state/server.js";
import { on, redo, store, undo } from "../state/store.js";

const SAVING = {
  saving: gettext("Saving…"),
  saved: gettext("Saved"),
  failed: gettext("Not saved"),
  stale: gettext("Not saved"),
};

function askForName(title, submit, value, save) {
  const body = field(gettext("Name"), input({ name: "name", value, required: true, maxlength: 200 }));
  async function onSubmit(data) {
    await flush();
    const { id } = await save(data.get("name").trim());
    await listFlows();
    await openFlow(id);
  }
  return dialog({ title, submit, body, onSubmit });
}

function newFlow() {
  return askForName(gettext("New flow"), gettext("Create"), "", (name) => {
    const id = freeId(
      `${store.router.id.slice(0, 80)}-${slug(name) || "flow"}`,
      store.flows.map((flow) => flow.id),
    );
    return api("POST", routerUrl("flows"), { id, name });
  });
}

function renameFlow() {
  const save = (name) => api("PATCH", flowUrl(), { name });
  return askForName(gettext("Rename this flow"), gettext("Rename"), store.flow.name, save);
}

function deleteFlow() {
  const text = gettext(
    "“%(name)s” and its draft are removed at once. Sessions that are in it go on; a redirect to it freezes.",
  );
  async function onSubmit() {
    await flush();
    await api("DELETE", flowUrl());
    await listFlows();
    await openFlow(store.router.initialFlowId);
  }
  return dialog({
    title: gettext("Delete this flow"),
    body: fill(text, store.flow),
    submit: gettext("Delete"),
    onSubmit,
  });
}

function flowMenu(event) {
  const symbolOf = ({ id }) =>
    id === store.flow.id ? "check" : id === store.router.initialFlowId ? "play_circle" : "account_tree";
  menu(event.currentTarget, [
    ...store.flows.map((flow) => ({ label: flow.name, symbol: symbolOf(flow), run: () => openFlow(flow.id) })),
    { label: gettext("New flow"), symbol: "add", run: newFlow, isApart: true },
    { label: gettext("Rename this flow"), symbol: "edit", run: renameFlow },
    store.flow.id !== store.router.initialFlowId && {
      label: gettext("Delete this flow"),
      symbol: "delete",
      run: deleteFlow,
    },
  ]);
}

export function toolbar(homeUrl, simulator) {
  const [bot, version] = [span("bot-name"), span("")];
  const status = element("span", { class: "status", role: "status" });
  const flows = button("", flowMenu, { kind: "flow-picker", "aria-label": gettext("Flows"), "aria-haspopup": "menu" });
  const [back, forth] = [iconButton("undo", gettext("Undo"), undo), iconButton("redo", gettext("Redo"), redo)];
  const tool = (label, symbol, onClick) =>
    button(label, onClick, { symbol, kind: "tool", title: label, "aria-label": label });

  on("flow router", () => {
    const { name, hasDraft, publishedVersion } = store.flow;
    show(bot, store.router.name);
    show(flows, span("label", name), icon("expand_more"));
    show(
      version,
      hasDraft
        ? badge(gettext("Draft"), "warning")
        : badge(fill(gettext("Published, v%(publishedVersion)s"), { publishedVersion }), "good"),
    );
    document.title = `${name} · ${store.router.name}`;
  });
  on("saving", ({ state }) => (show(status, SAVING[state]).dataset.state = state));
  on("definition", () => ([back.disabled, forth.disabled] = [!store.past.length, !store.future.length]));

  return element(
    "header",
    { class: "toolbar" },
    element("a", { class: "icon-button", href: homeUrl, "aria-label": gettext("All bots") }, icon("arrow_back")),
    div("crumbs", bot, flows, version, status),
    back,
    forth,
    tool(gettext("Library"), "widgets", () => showLibrary()),
    tool(gettext("Tests"), "science", () => showTests()),
    tool(gettext("Versions"), "history", showVersions),
    button(gettext("Simulate"), () => simulator.toggle(), { symbol: "play_arrow" }),
    button(gettext("Publish"), showPublishing, { kind: "flowai-button primary" }),
  );
}
