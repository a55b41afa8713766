import { me, newClientId } from "./parts.js";

const KEPT_MS = 7 * 86_400_000;
const PREFIX = "desk.draft.";
const keyOf = (ticketId) => `${PREFIX}${me.id}.${ticketId}`;

for (const [key, stored] of Object.entries(localStorage)) {
  if (key.startsWith(PREFIX) && Date.now() - JSON.parse(stored).at > KEPT_MS) localStorage.removeItem(key);
}

/** A draft keeps its `clientId` until its text changes, so that sending it again after a failure cannot double it. */
export const newDraft = (text = "", isNote = false) => ({ text, isNote, clientId: newClientId(), at: Date.now() });

export const loadDraft = (ticketId) => JSON.parse(localStorage.getItem(keyOf(ticketId))) ?? newDraft();

export function saveDraft(ticketId, draft) {
  if (draft.text) localStorage.setItem(keyOf(ticketId), JSON.stringify(draft));
  else localStorage.removeItem(keyOf(ticketId));
}
