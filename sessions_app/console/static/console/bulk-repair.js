import { api } from "../flowai/api.js";
import { askHowToResume, askToDelete } from "./forms.js";
import { button } from "./parts.js";
import { counted } from "./words.js";

/** Sentences for the sessions that a bulk repair would leave out. */
export function leftOutWarnings({ attended, windowClosed: late }) {
  const answered = ngettext(
    "%(count)s session is left out, because an attendant is already answering it.",
    "%(count)s sessions are left out, because attendants are already answering them.",
    attended,
  );
  const closed = ngettext(
    "%(count)s session is left out, because its 24 h window has closed.",
    "%(count)s sessions are left out, because their 24 h windows have closed.",
    late,
  );
  return [attended && counted(answered, attended), late && counted(closed, late)].filter(Boolean);
}

/** Resume and Delete for `count` sessions. `scope()` gives `which` of them, `leftOut`, `routerId` and `sampleId`. */
export function bulkButtons(count, scope, onStarted) {
  const resume = counted(ngettext("Resume %(count)s session", "Resume %(count)s sessions", count), count);
  const remove = counted(ngettext("Delete %(count)s session", "Delete %(count)s sessions", count), count);

  function ask(form, title) {
    const { which, leftOut, ...rest } = scope();
    const send = (how) => api("POST", "/api/repairs", { ...which, ...how }).then(onStarted);
    form({ title, warnings: leftOutWarnings(leftOut), send, ...rest });
  }

  return [
    button(`${resume}…`, () => ask(askHowToResume, resume), "primary"),
    button(`${remove}…`, () => ask(askToDelete, remove), "danger"),
  ];
}
