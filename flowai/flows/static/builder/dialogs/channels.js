import { api } from "../../flowai/api.js";
import { webUrl } from "../../flowai/dom.js";
import { dialog } from "../../flowai/ui.js";
import { button, div, element, freeId, icon, show, slug, soft } from "../kit.js";
import { everyPage } from "../state/server.js";
import { store } from "../state/store.js";

const TYPES = { whatsapp: "WhatsApp", instagram: "Instagram", webchat: gettext("Web chat") };

const link = (href, symbol, label) =>
  element("a", { class: "flowai-button", href, target: "_blank" }, icon(symbol), label);

function channelRow({ id, type, account, url }) {
  return div(
    "list-row",
    div("grow", element("strong", {}, TYPES[type] ?? type), soft(account)),
    type === "webchat" && link(webUrl(url), "open_in_new", gettext("Open the chat")),
    link(`/admin/gateways/channel/${id}/change/`, "settings", gettext("Settings")),
  );
}

export async function drawChannels(node) {
  const { id: routerId, name } = store.router;
  const all = await everyPage("/api/channels");
  const own = all.filter((channel) => channel.routerId === routerId && channel.isActive);
  async function addWebChat() {
    const id = freeId(
      slug(routerId).replace(/[^\w-]/g, "") || "chat",
      all.map((channel) => channel.account),
    );
    await api("POST", "/api/channels", { routerId, type: "webchat", settings: { id, title: name } });
    await drawChannels(node);
  }
  const connect = `/admin/gateways/channel/add/?${new URLSearchParams({ type: "whatsapp", router: routerId })}`;
  show(
    node,
    own.length ? div("", own.map(channelRow)) : soft(gettext("Contacts cannot reach this bot until it has a channel.")),
    div(
      "flowai-row",
      !own.some(({ type }) => type === "webchat") && button(gettext("Add a web chat"), addWebChat, { symbol: "add" }),
      link(connect, "add", gettext("Connect WhatsApp or Instagram")),
    ),
  );
}

export async function showPublished() {
  const channels = div("flowai-stack");
  dialog({
    title: gettext("Published."),
    body: [soft(gettext("New conversations use this version from now on.")), channels],
  });
  await drawChannels(channels);
}
