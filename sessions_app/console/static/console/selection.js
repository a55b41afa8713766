import { element } from "../flowai/dom.js";

/** Ticked sessions, remembered across pages and refreshes. */
export class Selection extends Map {
  constructor(onChange) {
    super();
    this.onChange = onChange;
  }

  /** A table's column of checkboxes for these freezes. */
  column(freezes) {
    for (const { sessionId, startedAt, endedAt } of freezes) {
      if (endedAt && this.get(sessionId)?.startedAt === startedAt) this.delete(sessionId);
    }
    const all = this.#checkbox(
      gettext("Select all on this page"),
      freezes.filter(({ endedAt }) => !endedAt),
    );
    return [all, (freeze) => !freeze.endedAt && this.#checkbox(freeze.contact, [freeze])];
  }

  leftOut() {
    const count = (name) => [...this.values()].filter(({ obstacle }) => obstacle === name).length;
    return { attended: count("attended"), windowClosed: count("windowClosed") };
  }

  #checkbox(label, freezes) {
    const checked = freezes.length > 0 && freezes.every(({ sessionId }) => this.has(sessionId));
    const onchange = ({ target }) => {
      for (const freeze of freezes) target.checked ? this.set(freeze.sessionId, freeze) : this.delete(freeze.sessionId);
      this.onChange();
    };
    return element("input", { type: "checkbox", "aria-label": label, checked, onchange });
  }
}
