import { api } from "../../flowai/api.js";
import { clock } from "../../flowai/time.js";
import { dialog, toast } from "../../flowai/ui.js";
import { badge, button, div, element, fill, reporting, select, sheet, show, soft } from "../kit.js";
import { flush, reloadFlow } from "../state/drafts.js";
import { everyPage, flowUrl, latestOnly } from "../state/server.js";
import { edit, emit, store } from "../state/store.js";
import { diffView } from "./diff.js";

const nameOf = (number) => (number ? fill(gettext("Version %(number)s"), { number }) : gettext("Draft"));

async function rollBack(number) {
  const publish = (overrideTests) => api("POST", flowUrl("versions", number, "rollback"), { overrideTests });
  const title = fill(gettext("Roll back to version %(number)s"), { number });
  const body = gettext("A copy of it is published now. Live sessions stay on their version, and your draft is kept.");
  let refusal;
  const onSubmit = () =>
    publish(false).catch((error) => (error.code === "testsFailed" ? (refusal = error) : Promise.reject(error)));
  let isDone = await dialog({ title, body, submit: gettext("Roll back"), onSubmit });
  if (refusal)
    isDone = await dialog({
      title,
      body: refusal.message,
      submit: gettext("Roll back anyway"),
      onSubmit: () => publish(true),
    });
  if (!isDone) return false;
  await reloadFlow();
  emit("published");
  toast(gettext("Published."));
  return true;
}

function discardDraft() {
  async function onSubmit() {
    await api("DELETE", `${flowUrl("draft")}?revision=${store.flow.revision}`);
    await reloadFlow();
  }
  const body = gettext("The flow goes back to its published version.");
  return dialog({ title: gettext("Discard the draft"), body, submit: gettext("Discard"), onSubmit });
}

async function editCopy(number) {
  edit((await api("GET", flowUrl("versions", number))).definition);
  return true;
}

export async function showVersions() {
  await flush();
  const versions = await everyPage(flowUrl("versions"));
  const { hasDraft, publishedVersion } = store.flow;
  const [detail, latest] = [div("flowai-stack"), latestOnly()];
  const thenClose = (label, action) => button(label, async () => (await action()) && node.close());

  const open = reporting(async (after, before = versions.find(({ number }) => !after || number < after)?.number) => {
    rows.forEach((row) => row.setAttribute("aria-current", row.value === String(after)));
    const query = new URLSearchParams({ ...(before && { before }), ...(after && { after }) });
    const changes = before && (await latest(api("GET", `${flowUrl("diff")}?${query}`)));
    const others = versions.filter(({ number }) => number !== after).map(({ number }) => [number, nameOf(number)]);
    const label = gettext("Compared with");
    const picker = select([...(before ? [] : [["", "—"]]), ...others], before, (other) => open(after, other), {
      "aria-label": label,
    });
    const actions = [
      !after && publishedVersion && thenClose(gettext("Discard the draft"), discardDraft),
      after > 0 && thenClose(gettext("Copy to the draft"), () => editCopy(after)),
      after > 0 && after !== publishedVersion && thenClose(gettext("Roll back"), () => rollBack(after)),
    ];
    show(
      detail,
      div(
        "flowai-row spread",
        div("flowai-row", others.length > 0 && [soft(label), picker]),
        div("flowai-row", actions),
      ),
      changes ? diffView(changes) : soft(gettext("There is nothing earlier to compare it with.")),
    );
  });

  const rows = [...(hasDraft ? [{ number: 0 }] : []), ...versions].map(({ number, publishedAt, publishedBy }) => {
    const row = button(nameOf(number), () => open(number), { kind: "version", value: String(number) });
    if (number === publishedVersion) row.append(badge(gettext("In use"), "good"));
    if (number) row.append(element("small", {}, [clock(publishedAt), publishedBy].filter(Boolean).join(" · ")));
    return row;
  });
  const node = sheet(gettext("Versions"), div("versions", div("version-list", rows), detail));
  await open(Number(rows[0].value));
}
