const language = document.documentElement.lang;
const UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60], ["second", 1]];

/** "3 min": a length of time in its largest whole unit. */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);
  const count = Math.max(Math.floor(seconds / size), 0);
  return count.toLocaleString(language, { style: "unit", unit, unitDisplay: "short" });
}

/** How long ago a moment was. It is an ISO text or milliseconds. */
export const since = (moment) => duration((Date.now() - new Date(moment)) / 1000);

/** The time of day, with the date unless it is today. */
export function clock(moment) {
  const date = new Date(moment);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(language, { dateStyle: isToday ? undefined : "short", timeStyle: "short" });
}
