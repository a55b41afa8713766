/** What a bot's flows share. None of it has a draft. */

import { api } from "../../flowai/api.js";
import { dialog, field, toast } from "../../flowai/ui.js";
import { standaloneForm } from "../forms/form.js";
import { named } from "../forms/schema.js";
import { button, div, element, icon, iconButton, input, sheet, show, soft, tabs } from "../kit.js";
import { check } from "../state/drafts.js";
import { routerUrl } from "../state/server.js";
import { emit, store, update } from "../state/store.js";
import { drawChannels } from "./channels.js";
import { confirmDeletion } from "./tests.js";

function specEditor(section, schemaName) {
  return (title, item, taken) => {
    const form = standaloneForm(named(schemaName), item ?? {}, { first: ["id"], skip: item ? ["id"] : [] });
    function onSubmit() {
      if (!form.value.id || (!item && taken.includes(form.value.id)))
        throw new Error(gettext("Give it an id of its own."));
      return api("PUT", routerUrl(section, form.value.id), form.value);
    }
    return dialog({ title, body: form.node, submit: gettext("Save"), onSubmit });
  };
}

function editSecret(title, item) {
  const body = [
    !item && field(gettext("Name"), input({ name: "name", required: true })),
    field(gettext("Value"), input({ name: "value", type: "password", autocomplete: "new-password", required: true })),
    soft(gettext("It is stored encrypted, and can never be read back.")),
  ];
  const onSubmit = (data) =>
    api("PUT", routerUrl("secrets", item?.id ?? data.get("name").trim()), { value: data.get("value") });
  return dialog({ title, body, submit: gettext("Save"), onSubmit });
}

const SHELVES = {
  endpoints: {
    about: gettext("Saved HTTP requests. Their templates read {{params.name}}."),
    add: gettext("New endpoint"),
    edit: specEditor("endpoints", "Endpoint"),
    describe: ({ method = "GET", url }) => `${method} ${url}`,
  },
  tools: {
    about: gettext("Flows and AI agents call these. Each has either an endpoint or a script."),
    add: gettext("New tool"),
    edit: specEditor("tools", "Tool"),
    describe: ({ description }) => description ?? "",
  },
  secrets: {
    about: gettext("Keys and passwords, which only HTTP requests can read."),
    add: gettext("New secret"),
    edit: editSecret,
    describe: ({ id }) => `{{secret.${id}}}`,
  },
};

async function changed() {
  emit("saved");
  await check();
  emit("definition");
}

function shelf(section) {
  const { about, add, edit, describe } = SHELVES[section];
  return async function draw(node) {
    const { results } = await api("GET", routerUrl(section));
    const doing = (action) => async () => (await action()) && Promise.all([draw(node), changed()]);
    const row = (item) =>
      div(
        "list-row",
        div("grow", element("strong", {}, item.id), soft(describe(item))),
        iconButton(
          "edit",
          gettext("Edit"),
          doing(() => edit(item.id, item)),
        ),
        iconButton(
          "delete",
          gettext("Delete"),
          doing(() => confirmDeletion(item.id, routerUrl(section, item.id))),
        ),
      );
    const create = button(
      add,
      doing(() =>
        edit(
          add,
          null,
          results.map(({ id }) => id),
        ),
      ),
      { symbol: "add" },
    );
    show(node, div("flowai-row spread", soft(about), create), div("", results.map(row)));
  };
}

function drawSettings(node) {
  const form = standaloneForm(named("RouterSpec"), store.router, { skip: ["id"] });
  async function save() {
    update({ router: await api("PUT", routerUrl(), form.value) });
    toast(gettext("Saved"));
    await changed();
  }
  const link = { class: "flowai-button", href: routerUrl("export"), download: `${store.router.id}.json` };
  const download = element("a", link, icon("download"), gettext("Download the bot file"));
  async function remove() {
    if (await confirmDeletion(store.router.name, routerUrl())) document.querySelector(".toolbar a").click();
  }
  const others = div(
    "flowai-row",
    download,
    button(gettext("Delete this bot"), remove, { kind: "flowai-button danger" }),
  );
  show(
    node,
    form.node,
    div("flowai-row spread", button(gettext("Save"), save, { kind: "flowai-button primary" }), others),
  );
}

export function showLibrary() {
  const pages = tabs([
    [gettext("Endpoints"), shelf("endpoints")],
    [gettext("Tools"), shelf("tools")],
    [gettext("Secrets"), shelf("secrets")],
    [gettext("Channels"), drawChannels],
    [gettext("Settings"), drawSettings],
  ]);
  sheet(
    gettext("Library"),
    div("flowai-stack", soft(gettext("Changes here reach live conversations at once.")), pages),
  );
}
