// Writing predictions for a reader. `stated` is what the server says of a property.

import { make, soft } from "./parts.js";

export const built = ({ units }) => units && `Repeat units: ${units.replace(/\b0\.\d{4,}(?= )/g, (share) => Number(share).toPrecision(3))}`;
export const warning = (found) => found.in_domain === false ? [make("span", { class: "outside" }, "out of domain"), soft(found.reason)] : [];

// Say that a property is predicted, and lead to its model's terms.
export function origin({ origin, model }) {
  const link = model && make("a", { href: `#models/${encodeURIComponent(model)}`, title: `The data and the terms of the model ${model}` }, "terms");
  return origin && make("span", { class: "soft" }, origin, link && [" · ", link]);
}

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

export function amount(stated, found) {
  return stated.classes.length ? found.value : `${number(stated, found.value, found)} ${stated.unit}`;
}

// Write a number's interval, or the probabilities of the likeliest classes.
export function interval(stated, found) {
  const chances = Object.entries(found.probabilities).sort((a, b) => b[1] - a[1]).slice(0, 3);
  if (chances.length) return chances.map(([each, chance]) => `${each} ${Math.round(100 * chance)}%`).join(", ");
  return found.low === null ? "" : [found.low, found.high].map((end) => number(stated, end, found)).join(" to ");
}

export function intervalTitle(properties) {
  const kinds = Object.values(properties).map(({ classes }) => classes.length ? "probability" : "90% interval");
  return [...new Set(kinds)].sort().join(" or ");
}

// Make a table's body for each group of properties, with the rows that `row(name, stated)` gives.
export function byGroup(properties, columns, row) {
  return [...Map.groupBy(Object.entries(properties), ([, { group }]) => group)].map(([group, members]) =>
    make("tbody", {}, make("tr", { class: "group" }, make("th", { scope: "rowgroup", colspan: columns }, make("span", {}, group))),
      members.map(([name, stated]) => row(name, stated))));
}
