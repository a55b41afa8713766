import { api } from "../../flowai/api.js";
import { toast } from "../../flowai/ui.js";
import {
  badge,
  checkbox,
  div,
  element,
  fill,
  icon,
  notice,
  number,
  reporting,
  roughly,
  select,
  sheet,
  show,
  soft,
  span,
} from "../kit.js";
import { countsOf, findingRows } from "../panels/overlays.js";
import { flush, reloadFlow } from "../state/drafts.js";
import { latestOnly, routerUrl } from "../state/server.js";
import { emit } from "../state/store.js";
import { showPublished } from "./channels.js";
import { diffView } from "./diff.js";
import { replayView } from "./replay.js";
import { verdictRow } from "./tests.js";

const REPLAY_COUNTS = [50, 200, 1000, 5000];
const SYMBOLS = { good: "check_circle", warning: "warning", danger: "error" };

function section(title, extra) {
  const node = element("section", { class: "review", "aria-label": title });
  node.report = ({ tone = "", text, body = [] }) => {
    const heading = div(
      "review-heading",
      span(tone, icon(SYMBOLS[tone] ?? "info")),
      element("h3", {}, title),
      span(`grow ${tone}`, text),
      extra,
    );
    show(node, heading, body);
  };
  node.report({ text: gettext("Working…") });
  return node;
}

class Publication {
  consents = { overrideTests: false, overwrite: false };
  replayCount = REPLAY_COUNTS[1];
  #latestReview = latestOnly();
  #latestReplay = latestOnly();

  constructor(review, live) {
    Object.assign(this, { drafts: review.flows, live, chosen: review.flows.map((flow) => flow.id) });
    const counts = REPLAY_COUNTS.map((count) => [count, fill(gettext("Last %(count)s"), { count: number(count) })]);
    const countPicker = select(counts, this.replayCount, (count) => this.#replay(Number(count)), {
      "aria-label": gettext("Conversations to replay"),
    });
    [this.changes, this.checks, this.tests] = [gettext("Changes"), gettext("Checks"), gettext("Tests")].map((title) =>
      section(title),
    );
    this.replay = section(gettext("Replay"), countPicker);
    const body = div("reviews", this.changes, this.checks, this.tests, this.replay);
    this.node = sheet(gettext("Review and publish"), body, {
      submit: gettext("Publish"),
      onSubmit: () => this.#publish(),
    });
    this.submit = this.node.querySelector("button.primary");
    this.#show(review);
  }

  #review = reporting(async () => {
    this.submit.disabled = true;
    this.#show(await this.#latestReview(api("POST", routerUrl("review"), { flows: this.chosen })));
  });

  #show(review) {
    this.review = review;
    this.drafts = this.drafts.map((flow) => review.flows.find(({ id }) => id === flow.id) ?? flow);
    const count = this.chosen.length;
    const text = fill(ngettext("%(count)s flow", "%(count)s flows", count), { count });
    this.changes.report({ text, body: this.drafts.map((flow) => this.#flowView(flow)) });
    this.checks.report({ ...countsOf(review.findings), body: findingRows(review.findings, () => this.node.close()) });
    this.tests.report(this.#testsView(review.tests));
    this.#allow();
    this.#replay();
  }

  #consent(name, label) {
    return checkbox(label, this.consents[name], (isGiven) => {
      this.consents[name] = isGiven;
      this.#allow();
    });
  }

  #allow() {
    const { flows, tests } = this.review;
    const testsAllow = tests && (this.consents.overrideTests || !tests.some((test) => test.failure));
    this.submit.disabled =
      !flows.length || !testsAllow || (flows.some((flow) => flow.isOutdated) && !this.consents.overwrite);
  }

  #flowView({ id, name, publishedVersion, isOutdated, diff }) {
    const include = (isOn) => {
      this.chosen = isOn ? [...this.chosen, id] : this.chosen.filter((other) => other !== id);
      return this.#review();
    };
    const count = this.live.byFlow[id] ?? 0;
    const staying = ngettext(
      "%(count)s live session stays on its old version",
      "%(count)s live sessions stay on their old version",
      count,
    );
    const isChosen = this.chosen.includes(id);
    const overwrite = gettext("Replace version %(publishedVersion)s, which was published after this draft began");
    return div(
      "reviewed-flow",
      div(
        "flowai-row",
        checkbox(name, isChosen, include),
        badge(publishedVersion ? `v${publishedVersion} → v${publishedVersion + 1}` : gettext("New flow")),
        publishedVersion && soft(fill(staying, { count: roughly(count, this.live.isEstimate) })),
      ),
      isChosen && isOutdated && notice("warning", this.#consent("overwrite", fill(overwrite, { publishedVersion }))),
      isChosen && diffView(diff),
    );
  }

  #testsView(tests) {
    if (!tests) return { text: gettext("Fix the errors first.") };
    if (!tests.length) return { text: gettext("No tests yet") };
    const failed = tests.filter((test) => test.failure);
    const counts = { passed: tests.length - failed.length, total: tests.length };
    const override =
      failed.length > 0 && notice("danger", this.#consent("overrideTests", gettext("Publish even though tests fail")));
    return {
      tone: failed.length ? "danger" : "good",
      text: fill(gettext("%(passed)s of %(total)s pass"), counts),
      body: [...failed.map((test) => verdictRow(test, this.#review)), override],
    };
  }

  async #replay(count = this.replayCount) {
    this.replayCount = count;
    this.replay.report({ text: this.review.tests ? gettext("Working…") : gettext("Fix the errors first.") });
    if (!this.review.tests) return;
    const request = api("POST", routerUrl("replay"), { count, flows: this.chosen });
    this.replay.report(
      await this.#latestReplay(request.then(replayView, (error) => ({ tone: "danger", text: error.message }))),
    );
  }

  async #publish() {
    const revisions = Object.fromEntries(this.review.flows.map((flow) => [flow.id, flow.revision]));
    try {
      await api("POST", routerUrl("publish"), { revisions, ...this.consents });
    } catch (error) {
      // What was reviewed is no longer what would be published.
      if (error.status === 409) await this.#review();
      throw error;
    }
    await reloadFlow();
    emit("published");
    this.node.addEventListener("close", reporting(showPublished));
  }
}

export async function showPublishing() {
  await flush();
  const [review, live] = await Promise.all([
    api("POST", routerUrl("review"), {}),
    api("GET", routerUrl("live-sessions")),
  ]);
  if (review.flows.length) new Publication(review, live);
  else toast(gettext("Everything is published already."));
}
