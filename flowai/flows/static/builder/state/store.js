/** What the editor is showing. A definition is never changed in place, so undo is a list of earlier ones. */

const MAX_UNDO = 200;
const SAME_EDIT_MS = 2000;

/** Selects the flow's own settings. No block has this id. */
export const START = "";

export const store = {
  router: null,
  schema: null,
  references: null,
  flows: [],
  flow: null,
  definition: null,
  selection: [],
  selectedExit: null,
  findings: [],
  run: null,
  traffic: null,
  past: [],
  future: [],
};

const events = new EventTarget();
let lastEdit = {};

export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, (event) => listener(event.detail ?? {}));
}

/** Sets fields of the store, and announces each by its name. */
export function update(fields) {
  Object.assign(store, fields);
  Object.keys(fields).forEach((name) => emit(name));
}

export const blockById = (id) => store.definition.blocks.find((block) => block.id === id);
export const select = (selection, selectedExit = null) => update({ selection, selectedExit });

/** Edits with the same `key` in quick succession are undone as one. A form that is typed in must not be redrawn. */
export function edit(definition, { key, isTyped = false } = {}) {
  if (definition === store.definition) return;
  if (!key || key !== lastEdit.key || Date.now() - lastEdit.at > SAME_EDIT_MS) {
    store.past = [...store.past.slice(-MAX_UNDO), store.definition];
  }
  lastEdit = { key, at: Date.now() };
  store.future = [];
  replace(definition, isTyped);
}

export const undo = () => travel(store.past, store.future);
export const redo = () => travel(store.future, store.past);

function travel(from, to) {
  if (!from.length) return;
  to.push(store.definition);
  lastEdit = {};
  replace(from.pop(), false);
}

function replace(definition, isTyped) {
  store.definition = definition;
  store.selection = store.selection.filter((id) => id === START || blockById(id));
  store.selectedExit = null;
  emit("definition", { isTyped });
  emit("edited");
}
