import { api } from "../flowai/api.js";
import { dialog, field } from "../flowai/ui.js";
import { locales, timezones } from "./forms/widgets.js";
import { div, element, freeId, icon, input, reporting, select, show, slug, soft } from "./kit.js";
import { everyPage } from "./state/server.js";

const list = document.querySelector("#bots");
const editorUrl = (id) => `${location.pathname}/${encodeURIComponent(id)}`;

function newBot(routers) {
  const locale = document.documentElement.lang === "pt-br" ? "pt-BR" : "en";
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const body = [
    field(gettext("Name"), input({ name: "name", required: true, maxlength: 200 })),
    field(
      gettext("Language"),
      select(locales(locale), locale, () => {}, { name: "locale" }),
    ),
    field(
      gettext("Time zone"),
      select(timezones(timeZone), timeZone, () => {}, { name: "timezone" }),
    ),
  ];
  async function onSubmit(data) {
    const id = freeId(
      slug(data.get("name")) || "bot",
      routers.map((router) => router.id),
    );
    await api("POST", "/api/routers", { ...Object.fromEntries(data), id, initialFlowId: `${id}-main` });
    location.assign(editorUrl(id));
  }
  dialog({ title: gettext("New bot"), body, submit: gettext("Create"), onSubmit });
}

function botCard({ id, name, locale, timezone }) {
  const title = element("h2", { class: "flowai-heading" }, name);
  return element(
    "a",
    { class: "flowai-card bot", href: editorUrl(id) },
    icon("account_tree"),
    div("", title, soft(`${id} · ${locale} · ${timezone}`)),
  );
}

reporting(async () => {
  const routers = (await everyPage("/api/routers")).sort((one, other) => one.name.localeCompare(other.name));
  const create = document.querySelector("#new-bot");
  if (create) Object.assign(create, { disabled: false, onclick: () => newBot(routers) });
  show(
    list,
    routers.length ? div("flowai-grid", routers.map(botCard)) : div("flowai-empty", gettext("There is no bot yet.")),
  );
})();
