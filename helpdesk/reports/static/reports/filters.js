import { element } from "../flowai/dom.js";
import { field } from "../flowai/ui.js";
import { offer, pairs, select } from "./controls.js";

const DAY_MS = 86_400_000;
const before = (day, days) => new Date(day - days * DAY_MS);
const monthStart = (day) => before(day, day.getUTCDate() - 1);
const monthUntil = (day) => [monthStart(day), day];
const lastDays = (count) => (today) => [before(today, count - 1), today];

const PRESETS = {
  today: [gettext("Today"), lastDays(1)],
  yesterday: [gettext("Yesterday"), (today) => [before(today, 1), before(today, 1)]],
  week: [gettext("Last 7 days"), lastDays(7)],
  thirty: [gettext("Last 30 days"), lastDays(30)],
  ninety: [gettext("Last 90 days"), lastDays(90)],
  month: [gettext("This month"), monthUntil],
  lastMonth: [gettext("Last month"), (today) => monthUntil(before(monthStart(today), 1))],
  custom: [gettext("Other dates")],
};

/** Midnight UTC of the date that it is in that zone. */
function todayIn(timeZone) {
  const part = (name) => Number(new Date().toLocaleString("en", { timeZone, [name]: "numeric" }));
  return new Date(Date.UTC(part("year"), part("month") - 1, part("day")));
}

/** Fills `form` with a report's controls, as the address has them, and calls `onChange` now and at each change. */
export function reportFilters(form, layout, onChange) {
  const given = new URLSearchParams(location.search);
  const input = (name, more) => element("input", { class: "flowai-input", name, value: given.get(name), ...more });
  const router = select("routerId", pairs(layout.routers), given.get("routerId"));
  const presets = Object.entries(PRESETS).map(([key, [label]]) => [key, label]);
  const preset = select("period", presets, given.get("period") ?? (given.has("start") ? "custom" : "week"));
  const dates = [input("start", { type: "date" }), input("end", { type: "date" })];
  const queue = select("queueId", [[given.get("queueId") ?? "", ""]]);
  const tags = element("datalist", { id: "tags" });
  const narrowing = {
    queueId: field(gettext("Queue"), queue),
    assigneeId: field(
      gettext("Attendant"),
      select("assigneeId", pairs(layout.attendants, gettext("Everyone")), given.get("assigneeId")),
    ),
    tag: field(gettext("Tag"), input("tag", { type: "search", list: "tags", placeholder: gettext("Any tag") })),
  };
  const routerField = Object.assign(field(gettext("Router"), router), { hidden: layout.routers.length < 2 });
  const grouping = field(gettext("Split by"), select("by", Object.entries(layout.groupings), given.get("by")));
  form.append(
    routerField,
    field(gettext("Period"), preset),
    field(gettext("First day"), dates[0]),
    field(gettext("Last day"), dates[1]),
    ...layout.filters.map((name) => narrowing[name]),
    Object.assign(grouping, { hidden: Object.keys(layout.groupings).length < 2 }),
    tags,
  );

  function update(changed) {
    if (dates.includes(changed)) preset.value = "custom";
    const { id, timezone } = layout.routers.find(({ id }) => id === router.value);
    const days = PRESETS[preset.value][1]?.(todayIn(timezone));
    days?.forEach((day, index) => (dates[index].valueAsDate = day));
    const queues = layout.queues.filter(({ routerId }) => routerId === id);
    offer(queue, pairs(queues, gettext("All queues")));
    const suggested = new Set(queues.flatMap(({ tags }) => tags));
    tags.replaceChildren(...[...suggested].map((value) => element("option", { value })));
    onChange();
  }

  form.onchange = (event) => update(event.target);
  form.onsubmit = (event) => event.preventDefault();
  update();
}
