// The views share these functions. Text reaches the page only as text nodes, and pictures only as images.

export const byId = (id) => document.getElementById(id);
export const served = await (await fetch("/api/models")).json();

export function make(tag, attributes = {}, ...children) {
  const isDrawn = ["svg", "path", "text", "circle"].includes(tag);
  const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const soft = (text) => text && make("span", { class: "soft" }, text);

// Say that a property is predicted, and lead to its model's card, which has the terms.
export function origin(name, stated = served.properties) {
  const { origin, model } = stated[name];
  return origin && make("span", { class: "soft" }, origin, model && [" · ", make("a", { href: `#models/${model}`, title: "Its model, data and terms" }, model)]);
}

export const picture = (svg, alt) => svg && make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
export const built = ({ units }) => units && `Repeat units: ${units}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

// Write a value rounded to the second digit of its interval's `width`.
export function rounded(value, width) {
  if (!(width > 1e-6 && width < 1e7)) return value.toPrecision(4);
  const text = value.toFixed(Math.max(1 - Math.floor(Math.log10(width)), 0));
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

// On a logarithmic scale, a small value keeps two digits however wide its interval is.
function number({ logarithmic }, value, { low, high }) {
  return rounded(value, logarithmic ? Math.min(high - low, value) : high - low);
}

export function amount(name, found, stated = served.properties) {
  const { unit, classes } = stated[name];
  return classes.length ? found.value : `${number(stated[name], found.value, found)} ${unit}`;
}

// Write a number's interval, or the probabilities of the likeliest classes.
export function interval(name, found, stated = served.properties) {
  const chances = Object.entries(found.probabilities).sort((a, b) => b[1] - a[1]).slice(0, 3);
  if (chances.length) return chances.map(([each, chance]) => `${each} ${Math.round(100 * chance)}%`).join(", ");
  return found.low === null ? "" : [found.low, found.high].map((end) => number(stated[name], end, found)).join(" to ");
}

const kinds = Object.values(served.properties).map(({ classes }) => classes.length ? "probability" : "90% interval");
export const intervalTitle = [...new Set(kinds)].sort().join(" or ");
export const warning = (found) => found.in_domain === false ? [make("span", { class: "outside" }, "out of domain"), soft(found.reason)] : [];

export function complain(field, message) {
  byId(`${field}-error`).textContent = message;
  byId(field).setAttribute("aria-invalid", Boolean(message));
}

function conditions() {
  const inputs = [...byId("conditions").querySelectorAll("input, select")];
  return Object.fromEntries(inputs.map((input) => [input.name, input.value]));
}

const newest = new Map();

// Send a POST and return its response, or null if it failed or a newer one has taken its place.
// A failure is shown beside the field that the server blames, or else beside the first of `fields`.
export async function send(address, body, fields, busy) {
  const turn = Symbol();
  newest.set(busy, turn);
  busy.setAttribute("aria-busy", true);
  let response = null;
  let refusal = { detail: "The server does not answer. Is polyloop serve still running?" };
  try {
    const headers = { "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json" };
    response = await fetch(address, { method: "POST", headers, body });
    response.content = response.ok && body instanceof Blob ? await response.blob() : await response.json();
    refusal = response.ok ? null : response.content;
  } catch {
    // `refusal` says so already.
  }
  if (newest.get(busy) !== turn) return null;
  busy.setAttribute("aria-busy", false);
  for (const field of [...fields, "conditions"]) complain(field, "");
  if (refusal) complain([...fields, "conditions"].includes(refusal.field) ? refusal.field : fields[0], sentence(refusal.detail));
  return refusal ? null : response;
}

export async function askPlainly(route, question, fields, busy) {
  return (await send(`/api/${route}`, JSON.stringify(question), fields, busy))?.content;
}

// Ask with the conditions that the user has filled in.
export const ask = (route, question, ...rest) => askPlainly(route, { ...question, conditions: conditions() }, ...rest);

export function onSubmit(form, action) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
