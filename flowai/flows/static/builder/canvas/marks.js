/** All that is shown on top of the flow: the selection, the checks, the simulator's path and the traffic. */

import { element, fill, icon, number, roughly, show } from "../kit.js";
import { on, START, store } from "../state/store.js";

const mark = (tone, symbol, count, title, isEstimate) =>
  count > 0 && element("span", { class: `mark ${tone}`, title }, icon(symbol), roughly(count, isEstimate));

function findingMarks(findings = []) {
  return [
    ["error", "danger"],
    ["warning", "warning"],
  ].map(([severity, tone]) => {
    const found = findings.filter((finding) => finding.severity === severity);
    return mark(`finding ${tone}`, severity, found.length, found.map(({ message }) => message).join("\n"));
  });
}

function trafficMarks(counts, isEstimate) {
  if (!counts) return [];
  const share = `${Math.round((100 * counts.dropOffs) / Math.max(counts.entered, counts.dropOffs))}%`;
  const dropped = fill(gettext("Left without answering: %(share)s"), { share });
  const failures = gettext("Failed actions: %(failedActions)s. Frozen sessions: %(freezes)s.");
  return [
    mark("entered", "login", counts.entered, gettext("Times entered")),
    mark("good", "person", counts.live, gettext("Here now"), isEstimate),
    mark("dropped warning", "logout", counts.dropOffs, dropped, isEstimate),
    mark("failed danger", "bolt", Math.max(counts.failedActions, counts.freezes), fill(failures, counts)),
  ];
}

/** Of `ways` (traffic's or a run's), those that an edge stands for. */
function waysOf(edge, card, ways) {
  const { way, target } = edge.exit;
  if (edge.from === START) return (ways.get(target) ?? []).filter((taken) => taken.way === way);
  // Conditions may have been reordered since. That matters only between two edges to the same block.
  const hasTwin = card.edges.some((other) => other.exit.target === target && other.exit.way !== way);
  return (ways.get(target) ?? []).filter((taken) => {
    return taken.blockId === edge.from && (hasTwin ? taken.way === way : /^(default|condition)/.test(taken.way));
  });
}

const byTarget = (ways = []) => Map.groupBy(ways, (way) => way.target);

export function showMarks(canvas) {
  function draw() {
    const { run, traffic, selectedExit } = store;
    const selected = new Set(store.selection);
    const isHere = ({ flowId }) => flowId === store.flow.id;
    const visited = new Set(run?.visits.filter(isHere).map((visit) => visit.blockId));
    const findings = Map.groupBy(store.findings, (finding) => finding.blockId ?? START);
    const [taken, counted] = [byTarget(run?.ways.filter(isHere)), byTarget(traffic?.edges)];
    const busiest = Math.max(1, ...(traffic?.edges ?? []).map((edge) => edge.count));

    for (const card of canvas.boxes) {
      card.node.classList.toggle("selected", selected.has(card.id));
      card.node.classList.toggle("visited", visited.has(card.id));
      card.node.classList.toggle("current", Boolean(run && isHere(run) && run.blockId === card.id));
      const shown = JSON.stringify([findings.get(card.id), traffic?.blocks[card.id]]);
      if (shown !== card.shownMarks) {
        const counts = trafficMarks(traffic?.blocks[card.id], traffic?.isEstimate);
        show(card.marks, counts, findingMarks(findings.get(card.id)));
        card.shownMarks = shown;
      }
      // Options that share a branch share its count, which only the first of them shows.
      const seen = new Set();
      for (const edge of card.edges) {
        const { classList, style } = edge.node;
        const { key, way, target, option } = edge.exit;
        const wasTaken = (taken) => !option || [undefined, option.id].includes(taken.answer);
        classList.toggle("near", selected.has(card.id) || selected.has(target));
        classList.toggle("selected", selectedExit?.from === card.id && selectedExit.key === key);
        classList.toggle("lit", waysOf(edge, card, taken).some(wasTaken));
        const count = seen.has(way) ? 0 : waysOf(edge, card, counted).reduce((sum, { count }) => sum + count, 0);
        seen.add(way);
        if (count === (edge.shownCount ?? 0)) continue;
        edge.shownCount = count;
        edge.count.textContent = count ? number(count) : "";
        style.setProperty("--weight", count / busiest);
      }
    }
  }
  on("drawn selection findings run traffic", draw);
}
