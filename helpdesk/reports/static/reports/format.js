const language = document.documentElement.lang;
const UNITS = [["hour", 3600], ["minute", 60], ["second", 1]];
const DATES = {
  day: { weekday: "short", day: "numeric", month: "short" },
  week: { day: "numeric", month: "short", year: "numeric" },
  month: { month: "short", year: "numeric" },
};

/** "3m 20s": a length of time in its two largest units. */
export function span(seconds) {
  const whole = Math.max(Math.round(seconds), 0);
  const counts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  const first = whole ? counts.findIndex(Boolean) : UNITS.length - 1;
  return UNITS.map(([unit], index) => [counts[index], { style: "unit", unit, unitDisplay: "narrow" }])
    .slice(first, first + 2)
    .filter(([count], index) => count || !index)
    .map(([count, options]) => count.toLocaleString(language, options).replace(/\s/g, ""))
    .join(" ");
}

/** A figure as a person reads it. */
export function amount(value, unit) {
  if (value == null) return "—";
  if (unit === "seconds") return span(value);
  if (unit === "percent") return (value / 100).toLocaleString(language, { style: "percent", maximumFractionDigits: 1 });
  return value.toLocaleString(language, value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 });
}

export function groupLabel(row, by) {
  if (!(by in DATES && row.key)) return row.label;
  return new Date(row.key).toLocaleDateString(language, { ...DATES[by], timeZone: "UTC" });
}
