import { api } from "../flowai/api.js";
import { Canvas } from "./canvas/canvas.js";
import { listenToPointer } from "./canvas/gestures.js";
import { listenToKeyboard } from "./canvas/keyboard.js";
import { showMarks } from "./canvas/marks.js";
import { palette, viewControls } from "./canvas/palette.js";
import { showTests } from "./dialogs/tests.js";
import { startCompleting } from "./forms/completion.js";
import { div, element, reporting } from "./kit.js";
import { inspector } from "./panels/inspector.js";
import { banner, checksList, trafficPicker } from "./panels/overlays.js";
import { search } from "./panels/search.js";
import { Simulator } from "./panels/simulator.js";
import { toolbar } from "./panels/toolbar.js";
import { goTo, listFlows, openFlow, startSaving } from "./state/drafts.js";
import { routerUrl } from "./state/server.js";
import { store } from "./state/store.js";

// Cards are measured once, so their fonts must be there first.
const FONTS = ["400 1em Inter", "500 1em Inter", "600 1em Inter", "1em 'Material Symbols Outlined'"];

async function start(root) {
  const asked = new URLSearchParams(location.search);
  store.router = { id: root.dataset.router };
  const urls = [routerUrl(), routerUrl("references"), "/api/schemas/bot"];
  const loading = [
    ...urls.map((url) => api("GET", url)),
    listFlows(),
    ...FONTS.map((font) => document.fonts.load(font)),
  ];
  [store.router, store.references, store.schema] = await Promise.all(loading);

  const frame = element("div", { class: "canvas", tabindex: 0, role: "application", "aria-label": gettext("Flow") });
  const [canvas, simulator] = [new Canvas(frame), new Simulator()];
  const corner = div("corner", trafficPicker(), search());
  const stage = div("stage", palette(canvas), frame, corner, checksList(), viewControls(canvas));
  root.append(toolbar(root.dataset.home, simulator), banner(), div("workspace", stage, inspector(), simulator.node));
  [showMarks, listenToPointer, listenToKeyboard].forEach((attach) => attach(canvas));
  startCompleting();
  startSaving();

  const known = (id) => store.flows.find((flow) => flow.id === id);
  await openFlow((known(asked.get("flow")) ?? known(store.router.initialFlowId) ?? store.flows[0]).id);
  if (asked.has("block")) await goTo({ blockId: asked.get("block") });
  if (asked.has("chat")) await showTests(asked.get("chat"));
}

reporting(start)(document.querySelector(".builder"));
