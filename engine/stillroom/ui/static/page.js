// What the views share. Elements are built from nodes and strings, never from markup, so users' text stays text.

export const byId = (id) => document.getElementById(id);
export const count = (value) => value.toLocaleString("en");

export function element(tag, { style, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  node.append(...children.filter(Boolean));
  return node;
}

export const percent = (part, whole) => `${(100 * part) / (whole || 1)}%`;

export async function api(path, method = "GET", body = undefined) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Is “stillroom ui” still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { problems: answer.problems });
  return answer;
}

export function report(error) {
  Object.assign(byId("failure"), { textContent: error?.message ?? "", hidden: !error });
}
