import { api } from "../../flowai/api.js";
import { allClear, incidentCard } from "../incident-card.js";
import { keepFresh, root, show } from "../page.js";
import { link, notice, stack } from "../parts.js";
import { counted } from "../words.js";

const SHOWN = 3;

const list = root.appendChild(stack());

keepFresh(async () => {
  const { results } = await api("GET", "/api/incidents");
  const worst = results.sort((one, other) => other.frozen - one.frozen).slice(0, SHOWN);
  const others = results.length - worst.length;
  const more = counted(ngettext("And %(count)s more", "And %(count)s more", others), others);
  const cards = worst.map((incident) => incidentCard(incident));
  show(list, cards.length ? cards : notice("good", allClear()), others > 0 && link("/admin/incidents/", more));
}, 15_000);
