import { example } from "./example.js";
import { api, byId, count, element } from "./page.js";

const PAUSE_MS = 300;
const UNFOLD_LINES = 500;
const fields = byId("trial").elements;
let timer;
let latest = 0;

for (const [name, value] of Object.entries(example)) fields[name].value = value;
byId("trial").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(show, PAUSE_MS);
};
byId("result-mode").onchange = showMode;

export async function show() {
  const given = [...fields].filter((field) => field.value !== "" || field.type === "textarea");
  const trial = given.map((field) => [field.name, field.type === "number" ? field.valueAsNumber : field.value]);
  const turn = ++latest;
  const result = await api("playground", "POST", Object.fromEntries(trial)).catch((error) => error);
  if (turn !== latest) return;
  const failed = result instanceof Error;
  const problems = result.problems?.length ? result.problems : failed ? [result] : [];
  byId("trial-problems").replaceChildren(...problems.map(problem));
  byId("result").hidden = failed;
  if (!failed) draw(result);
}

function draw({ verdict, kind, budget, units, text }) {
  const facts = [kind && `kind: ${kind}`, budget && `budget: ${count(budget)}`].filter(Boolean);
  const sentence = element("strong", {}, verdict[0].toUpperCase() + verdict.slice(1));
  byId("verdict").replaceChildren(sentence, ...facts.map((fact) => element("span", { className: "fact" }, fact)));
  byId("view").textContent = text;
  const rows = document.createDocumentFragment();
  for (const run of runs(units)) rows.append(...folded(run, run[0].kept ? UNFOLD_LINES : 2));
  byId("lines").replaceChildren(rows);
  showMode();
}

function showMode() {
  const hasLines = byId("lines").hasChildNodes();
  const asLines = hasLines && byId("result-mode").querySelector(":checked").value === "lines";
  byId("result-mode").hidden = !hasLines;
  byId("lines").hidden = !asLines;
  byId("view").hidden = asLines;
}

function runs(units) {
  const found = [];
  for (const unit of units) {
    if (found.at(-1)?.[0].kept === unit.kept) found.at(-1).push(unit);
    else found.push([unit]);
  }
  return found;
}

// The start of a long run, and a button in place of the rest.
function folded(run, shown) {
  if (run.length <= shown + 1) return run.map(line);
  const button = element("button", { type: "button" }, `Show ${count(run.length - shown)} more ${fate(run[0])}`);
  const fold = element("li", { className: "fold" }, button);
  button.onclick = () => {
    const rows = folded(run.slice(shown), UNFOLD_LINES);
    fold.replaceWith(...rows);
    Object.assign(rows[0], { tabIndex: -1 }).focus({ preventScroll: true });
  };
  return [...run.slice(0, shown).map(line), fold];
}

const fate = (unit) => (unit.kept ? "kept" : "dropped");

function line(unit) {
  const origin = unit.file ? `${unit.file}:${unit.line}` : unit.line && jump(unit.line, `policy line ${unit.line}`);
  return element(
    "li",
    { className: fate(unit) },
    element("span", { className: "number" }, String(unit.number)),
    element("span", { className: "sign", role: "img", ariaLabel: fate(unit) }, unit.kept ? "✓" : "−"),
    element("code", {}, unit.text),
    element("span", { className: "reason" }, unit.reason, origin && " · ", origin),
  );
}

function problem({ line, column, message, fix }) {
  const place = line && jump(line, `Line ${line}, column ${column}`);
  return element("p", { className: "problem" }, place, place && ": ", message, fix && `\nFix: ${fix}`);
}

// A button that selects a line of the policy.
function jump(number, label) {
  const onclick = () => {
    const editor = fields.policy;
    const lines = editor.value.split("\n");
    const start = lines.slice(0, number - 1).reduce((sum, text) => sum + text.length + 1, 0);
    editor.focus();
    editor.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
    editor.scrollTop = ((number - 3) / lines.length) * editor.scrollHeight;
  };
  return element("button", { type: "button", onclick }, label);
}
