// The agent's form: edits its guardrails as cards, over the JSON that the form sends.
import { element } from "../flowai/dom.js";
import { field } from "../flowai/ui.js";

const store = document.querySelector("[data-guardrails]");
const queues = JSON.parse(store.dataset.guardrails);
const rules = JSON.parse(store.value || "[]") ?? [];
const list = element("div", { class: "flowai-stack agents-guardrails" });

function set(rule, name, value) {
  if (value === "") delete rule[name];
  else rule[name] = value;
  store.value = JSON.stringify(rules);
}

function input(rule, name, label, attributes = {}) {
  const oninput = (event) => set(rule, name, event.target.value);
  return field(label, element("input", { class: "flowai-input", value: rule[name], oninput, ...attributes }));
}

function lines(rule, name, label) {
  const oninput = (event) => set(rule, name, event.target.value.split("\n").filter((line) => line.trim()));
  const text = (rule[name] ?? []).join("\n");
  return field(label, element("textarea", { class: "flowai-input", rows: 3, required: true, oninput }, text));
}

function select(rule, name, label, choices, fallback = "") {
  const options = Object.entries(choices).map(([value, text]) =>
    element("option", { value, selected: value === (rule[name] ?? fallback) }, text),
  );
  const onchange = (event) => set(rule, name, event.target.value);
  return field(label, element("select", { class: "flowai-input", onchange }, options));
}

const pair = (...fields) => element("div", { class: "agents-pair" }, fields);
const model = (rule) => input(rule, "model", gettext("Model"), { placeholder: gettext("Default") });
const tokens = (rule, name, label) => input(rule, name, label, { type: "number", min: 1 });

function kinds(rule) {
  const names = { cpf: "CPF", card: gettext("Card numbers"), email: gettext("E-mail addresses") };
  const boxes = Object.entries(names).map(([value, text]) => {
    const box = element("input", { type: "checkbox", value, checked: rule.kinds?.includes(value) ?? true });
    return element("label", { class: "flowai-row" }, box, text);
  });
  const onchange = (event) =>
    set(rule, "kinds", [...event.currentTarget.querySelectorAll(":checked")].map((box) => box.value));
  return element("div", { class: "agents-pair", onchange }, boxes);
}

function consequences(rule) {
  const sides = { both: gettext("Both"), input: gettext("The contact"), output: gettext("The agent") };
  const actions = {
    say: gettext("Say the message"),
    end: gettext("End the stay"),
    handoff: gettext("Hand to a person"),
  };
  const isBudget = rule.type === "budget";
  const queue = select(rule, "queueId", gettext("Queue"), { "": gettext("By the distribution rules"), ...queues });
  const action = select(rule, "action", gettext("Then"), actions, isBudget ? "handoff" : "say");
  action.onchange = () => (queue.style.display = action.querySelector("select").value === "handoff" ? "" : "none");
  action.onchange();
  return [
    pair(!isBudget && select(rule, "appliesTo", gettext("Checks messages from"), sides, "both"), action, queue),
    input(rule, "message", gettext("Message"), { placeholder: gettext("Default") }),
  ];
}

const TYPES = {
  terms: [gettext("Blocked terms"), (rule) => lines(rule, "terms", gettext("Words or phrases, one on each line"))],
  patterns: [
    gettext("Blocked patterns"),
    (rule) => lines(rule, "patterns", gettext("Regular expressions, one on each line")),
  ],
  mask: [gettext("Hide personal data from the provider"), kinds],
  moderation: [gettext("The provider's moderation"), model],
  judge: [
    gettext("A rule judged by a model"),
    (rule) => [input(rule, "rule", gettext("Rule"), { required: true }), model(rule)],
  ],
  budget: [
    gettext("Token budget"),
    (rule) =>
      pair(
        tokens(rule, "tokensPerSession", gettext("Tokens for each session")),
        tokens(rule, "tokensPerDay", gettext("Tokens for each day")),
      ),
  ],
};

function card(rule, index) {
  const [title, fieldsOf] = TYPES[rule.type];
  const onclick = () => {
    rules.splice(index, 1);
    draw();
  };
  const remove = element("button", { class: "flowai-button danger", type: "button", onclick }, gettext("Remove"));
  const heading = element("h3", { class: "flowai-heading" }, rule.name ? `${title}: ${rule.name}` : title);
  const header = element("div", { class: "flowai-row spread" }, heading, remove);
  const rest = rule.type !== "mask" && consequences(rule);
  return element("section", { class: "flowai-card flowai-stack" }, header, fieldsOf(rule), rest);
}

function draw() {
  const label = gettext("Add a guardrail…");
  const options = Object.entries(TYPES).map(([value, [title]]) => element("option", { value }, title));
  const onchange = (event) => {
    rules.push({ type: event.target.value });
    draw();
  };
  const attributes = { class: "flowai-input", "aria-label": label, onchange };
  list.replaceChildren(...rules.map(card), element("select", attributes, element("option", {}, label), options));
  store.value = JSON.stringify(rules);
}

store.style.display = "none";
store.after(list);
draw();

// The admin switches the browser's own checks off, and the server's error could not point at the card.
store.form.addEventListener("submit", (event) => {
  if (list.querySelector(":invalid")?.reportValidity() === false) event.preventDefault();
});

// The tools, queues and agents on offer are the router's own.
document.getElementById("id_router")?.addEventListener("change", (event) => {
  location.search = new URLSearchParams({ router: event.target.value });
});
