import * as memory from "./memory.js";
import { byId, report } from "./page.js";
import * as playground from "./playground.js";
import * as savings from "./savings.js";

const views = new Map(Object.entries({ memory, savings, playground }));

function open() {
  const asked = location.hash.slice(1);
  const name = views.has(asked) ? asked : "memory";
  for (const each of views.keys()) byId(`${each}-view`).hidden = each !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  report(null);
  views.get(name).show().catch(report);
}

addEventListener("hashchange", open);
// The agent, or an editor, may have changed things meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || open());
open();
