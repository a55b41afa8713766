import { api } from "../../flowai/api.js";
import { clock } from "../../flowai/time.js";
import { dialog, field, toast } from "../../flowai/ui.js";
import { button, div, element, fill, icon, iconButton, input, notice, sheet, show, soft, span, tabs } from "../kit.js";
import { flush } from "../state/drafts.js";
import { routerUrl } from "../state/server.js";
import { emit } from "../state/store.js";
import { placeName } from "../words.js";

export function openInSimulator(script) {
  document.querySelectorAll("dialog[open]").forEach((node) => node.close());
  emit("simulate", { script });
}

/** Makes the test expect what the drafts do now. */
async function acceptResult(id) {
  const { id: _, name, ...script } = await api("GET", routerUrl("tests", id));
  const { test } = await api("POST", routerUrl("simulate"), { script });
  await api("PUT", routerUrl("tests", id), { ...test, id, name });
}

async function rename(id) {
  const test = await api("GET", routerUrl("tests", id));
  const body = field(gettext("Name"), input({ name: "name", value: test.name ?? id, required: true }));
  const onSubmit = (data) => api("PUT", routerUrl("tests", id), { ...test, name: data.get("name") });
  await dialog({ title: gettext("Rename"), body, submit: gettext("Rename"), onSubmit });
}

export function confirmDeletion(name, url) {
  const body = fill(gettext("“%(name)s” will be deleted."), { name });
  return dialog({ title: gettext("Delete"), body, submit: gettext("Delete"), onSubmit: () => api("DELETE", url) });
}

export function verdictRow({ id, name, failure }, onChange) {
  const changing = (action) => async () => {
    await action();
    await onChange();
  };
  async function simulate() {
    const test = await api("GET", routerUrl("tests", id));
    openInSimulator({ ...test, steps: test.steps.slice(0, failure ? failure.step + 1 : undefined) });
  }
  const where = failure && [
    fill(gettext("Step %(count)s"), { count: failure.step + 1 }),
    failure.flowId && placeName(failure),
  ];
  return div(
    "list-row",
    span(failure ? "danger" : "good", icon(failure ? "cancel" : "check_circle")),
    div(
      "grow",
      element("strong", {}, name),
      failure && [soft(where.filter(Boolean).join(" · ")), element("p", { class: "failure" }, failure.message)],
    ),
    failure &&
      button(
        gettext("Accept the new result"),
        changing(() => acceptResult(id)),
      ),
    iconButton("play_arrow", gettext("Open in the simulator"), simulate),
    iconButton(
      "edit",
      gettext("Rename"),
      changing(() => rename(id)),
    ),
    iconButton(
      "delete",
      gettext("Delete"),
      changing(() => confirmDeletion(name, routerUrl("tests", id))),
    ),
  );
}

export function saveConversationButton(id) {
  async function save({ currentTarget }) {
    await api("POST", routerUrl("conversations", id, "test"), {});
    currentTarget.disabled = true;
    toast(gettext("Saved as a test."));
  }
  return button(gettext("Save as a test"), save, { symbol: "science" });
}

async function drawTests(node) {
  try {
    const { results } = await api("POST", routerUrl("test-runs"), {});
    const none = div("flowai-empty", gettext("No tests yet. Save a conversation from the simulator, or a real one."));
    show(
      node,
      results.length
        ? div(
            "",
            results.map((verdict) => verdictRow(verdict, () => drawTests(node))),
          )
        : none,
    );
  } catch (error) {
    show(node, notice("danger", error.body?.errors ? gettext("Fix the errors first.") : error.message));
  }
}

async function drawConversations(node, url) {
  const { results, next } = await api("GET", url);
  const row = ({ id, contact, startedAt }) =>
    div("list-row", div("grow", element("strong", {}, contact), soft(clock(startedAt))), saveConversationButton(id));
  const none = div("flowai-empty", gettext("There is no conversation that you may see."));
  const more = next && button(gettext("Older"), () => drawConversations(node, next));
  show(
    node,
    soft(gettext("A test keeps what the contact wrote, and goes into the bot file.")),
    results.length ? div("", results.map(row)) : none,
    more,
  );
}

/** With `chatId`, opens on that chat's conversations. */
export async function showTests(chatId) {
  await flush();
  const url = routerUrl("conversations") + (chatId ? `?${new URLSearchParams({ chatId })}` : "");
  const pages = [
    [gettext("Tests"), drawTests],
    [gettext("Real conversations"), (node) => drawConversations(node, url)],
  ];
  sheet(gettext("Tests"), tabs(pages, chatId ? 1 : 0));
}
