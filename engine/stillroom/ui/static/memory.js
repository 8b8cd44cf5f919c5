import { api, byId, count, element, percent, report } from "./page.js";

const TIERS = { off: "Off", reference: "Ref", include: "On" };
const SECTIONS = { threads: "Threads", files: "Files" };
const expanded = new Set();
let known = null;
let saving = Promise.resolve();
let waiting = 0;

export async function show() {
  draw(await api("threads"));
}

// Changes are sent in order, and only the last answer is drawn, so that quick key presses are not undone.
function change(row, level) {
  waiting += 1;
  report(null);
  saving = saving.then(async () => {
    known = await api("threads", "PATCH", { thread: row.key, section: row.section, level }).catch((error) => {
      report(error);
      return known;
    });
    if (--waiting === 0) draw(known);
  });
}

function draw(overview) {
  known = overview;
  const { rows, tokens, budget } = overview;
  const focused = document.activeElement.name;
  byId("context-file").textContent = overview.file;
  byId("memory-problems").replaceChildren(...overview.problems.map((text) => element("p", { className: "problem" }, text)));
  byId("budget").replaceChildren(element("strong", {}, count(tokens)), ` of ${count(budget)} tokens`);
  byId("meter").replaceChildren(...rows.filter((row) => row.tokens).map((row) => share(row, budget)));
  byId("injected").textContent = overview.text || "Nothing.";
  const groups = Object.entries(SECTIONS).flatMap(([section, title]) => {
    const entries = rows.filter((row) => row.section === section).map((row) => entry(row, budget));
    return entries.length ? [element("h2", {}, title), element("ul", { className: "card entries" }, ...entries)] : [];
  });
  const empty = element("p", { className: "card empty" }, "No threads yet. Add a Markdown file to the threads folder.");
  byId("entries").replaceChildren(...(rows.length ? groups : [empty]));
  [...document.getElementsByName(focused)].find((input) => input.checked)?.focus({ preventScroll: true });
}

function share(row, budget) {
  const style = { width: percent(row.tokens, budget) };
  return element("i", { className: row.shown, title: `${row.key}: ${count(row.tokens)} tokens`, style });
}

function entry(row, budget) {
  const id = `${row.section}/${row.key}`;
  const summary = element(
    "summary",
    {},
    element("strong", {}, row.key),
    row.path !== row.key && element("code", {}, row.path),
    row.note && element("mark", {}, row.note),
    element("span", { className: "preview" }, row.preview),
  );
  const details = element("details", { open: expanded.has(id) }, summary, element("pre", {}, row.excerpt));
  details.ontoggle = () => (details.open ? expanded.add(id) : expanded.delete(id));
  const cost = element(
    "div",
    { className: "cost" },
    `${count(row.tokens)} tokens`,
    element("div", { className: "meter", ariaHidden: "true" }, row.tokens && share(row, budget)),
    row.shown !== "include" && row.tokens_included && element("small", {}, `${count(row.tokens_included)} in full`),
  );
  const choices = Object.entries(TIERS).map(([tier, label]) => {
    const radio = { type: "radio", name: id, value: tier, checked: tier === row.tier };
    return element("label", {}, element("input", { ...radio, onchange: () => change(row, tier) }), element("span", {}, label));
  });
  const toggle = element("div", { className: "toggle", role: "radiogroup", ariaLabel: row.key }, ...choices);
  return element("li", {}, details, cost, toggle);
}
