import { api, byId, count, element, percent } from "./page.js";

const DAY = 86_400_000;
const FEWEST_DAYS = 14;
const MOST_DAYS = 60;
const NOTHING = { tokens_in: 0, tokens_out: 0, tokens_recalled: 0, saved: 0 };
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;
const dayName = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" }).format;
const extent = (row) => Math.max(row.tokens_in, row.tokens_out + row.tokens_recalled);

export async function show() {
  const { total, days, rules } = await api("savings");
  byId("no-savings").hidden = days.length > 0;
  byId("charts").hidden = days.length === 0;
  if (days.length === 0) return;
  drawTotals(total);
  drawDays(days);
  drawRules(rules);
}

// What was sent and recalled lies over what was produced. The rest is the saving, and an overhang is a loss.
function bar(row, top, side) {
  const part = (className, tokens) => element("i", { className, style: { [side]: percent(tokens, top) } });
  const parts = [part("raw", row.tokens_in), part("sent", row.tokens_out), part("recalled", row.tokens_recalled)];
  return element("div", { className: "bar" }, ...parts);
}

function drawTotals(total) {
  const tiles = {
    "Tokens saved": count(total.saved),
    "Share saved": `${Math.round((100 * total.saved) / (total.tokens_in || 1))}%`,
    "Results distilled": count(total.hits),
    Recalls: count(total.recalls),
  };
  const tile = ([name, value]) => element("div", { className: "card" }, element("dt", {}, name), element("dd", {}, value));
  byId("totals").replaceChildren(...Object.entries(tiles).map(tile));
}

function drawDays(days) {
  const rows = new Map(days.map((row) => [Date.parse(row.name), row]));
  const last = Math.max(...rows.keys());
  const length = Math.min(MOST_DAYS, Math.max(FEWEST_DAYS, (last - Math.min(...rows.keys())) / DAY + 1));
  const dates = Array.from({ length }, (_, index) => last - (length - 1 - index) * DAY);
  const highest = Math.max(10, ...dates.map((date) => extent(rows.get(date) ?? NOTHING)));
  const step = 10 ** Math.floor(Math.log10(highest));
  const top = Math.ceil(highest / step) * step;
  byId("axis").replaceChildren(...[top, top / 2, 0].map((tokens) => element("span", {}, short(tokens))));
  const columns = dates.map((date) => {
    const row = rows.get(date) ?? NOTHING;
    const title = `${dayName(date)}: ${count(row.saved)} of ${count(row.tokens_in)} tokens saved`;
    const labelled = ((last - date) / DAY) % Math.ceil(length / 5) === 0;
    const drawn = Object.assign(bar(row, top, "height"), { role: "img", ariaLabel: title, title });
    return element("li", {}, drawn, labelled && element("small", { ariaHidden: "true" }, dayName(date)));
  });
  byId("days").replaceChildren(...columns);
}

function drawRules(rules) {
  const top = Math.max(...rules.map(extent));
  const rows = rules.toSorted((a, b) => b.saved - a.saved).map((row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, row.name || "(none)"),
      element("td", { title: `${count(row.tokens_in)} produced, ${count(row.tokens_out)} sent` }, bar(row, top, "width")),
      element("td", {}, count(row.hits)),
      element("td", {}, count(row.recalls)),
      element("td", { className: row.saved < 0 ? "loss" : "" }, count(row.saved)),
    ),
  );
  byId("rules").replaceChildren(...rows);
}
