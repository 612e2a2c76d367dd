// The tab Mix: a property against the composition of two units.

import { remember } from "./address.js";
import { byId, fill, make, mark, offer, onOutdated, onSubmit, picture, soft } from "./parts.js";
import { Channel, conditions, served } from "./server.js";
import { amount, interval, origin, warning } from "./values.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [56, 20, 30, 240]; // the plot's margins and its lower edge, in pixels
const channel = new Channel(byId("mix-form"), "second", "first", "conditions");
let mixtures = null;

export async function mix() {
  const question = Object.fromEntries(["first", "second", "architecture"].map((field) => [field, byId(field).value]));
  mark(byId("mixture"), "stale");
  const answer = await channel.ask("mix", { ...question, conditions: conditions() });
  if (!answer) return;
  mixtures = { ...answer, second: question.second, properties: served.properties };
  fill(byId("mixed-units"), picture(answer.results[0].picture, question.first), picture(answer.results.at(-1).picture, question.second));
  mark(byId("mixture"), "fresh");
  draw();
}

// Return round numbers between two values. On a wide logarithmic axis they are 1, 2 or 5 times a power of ten.
function ticks(low, high, logarithmic) {
  const series = (from, to, factors) => Array.from({ length: Math.ceil(to) - Math.floor(from) + 1 }, (_, n) => factors.map((each) => each * 10 ** (Math.floor(from) + n))).flat();
  let found;
  if (logarithmic && high > 5 * low) {
    found = series(Math.log10(low), Math.log10(high), high > 1e3 * low ? [1] : [1, 2, 5]);
  } else {
    const least = (high - low) / 6 || 1;
    const step = series(Math.log10(least), Math.log10(least) + 1, [1, 2, 5]).find((each) => each >= least);
    found = Array.from({ length: 8 }, (_, n) => (Math.ceil(low / step) + n) * step);
  }
  return found.map((each) => Number(each.toPrecision(10))).filter((each) => each >= low && each <= high);
}

function draw() {
  const name = byId("mixed-property").value;
  const stated = mixtures?.properties[name];
  const width = byId("curve").clientWidth;
  if (!stated || !width) return;
  const step = Number(byId("fraction").value);
  const values = mixtures.results.map((result) => result.properties[name]);
  // Classes are drawn as the probability of the last.
  const { label, unit, classes, logarithmic } = stated;
  const [lows, middles, highs] = ["low", "value", "high"].map((side) => values.map((each) => classes.length ? each.probabilities[classes.at(-1)] : each[side] ?? each.value));
  const [low, high] = classes.length ? [0, 1] : [Math.min(...lows), Math.max(...highs)];
  const scaled = logarithmic ? Math.log10 : Number;
  const x = (n) => LEFT + (width - LEFT - RIGHT) * mixtures.fractions[n];
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (scaled(value) - scaled(low))) / (scaled(high) - scaled(low) || 1);
  const points = (list) => list.map((value, n) => `${x(n)} ${y(value)}`);
  const title = classes.length ? `probability that ${label} is ${classes.at(-1)}` : label.includes(unit) ? label : `${label} (${unit})`;
  fill(byId("curve"), make("svg", { viewBox: `0 0 ${width} ${BOTTOM + 44}`, role: "img", "aria-label": `${title} against composition` },
    make("text", { x: 0, y: 12 }, title),
    ticks(low, high, logarithmic).map((level) => [
      make("path", { d: `M${LEFT} ${y(level)}H${width - RIGHT}`, stroke: "#dde2ea" }),
      make("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, String(level).replace(/^-/, "−"))]),
    [0, 5, 10, 15, 20].map((n) => make("text", { x: x(n), y: BOTTOM + 20, "text-anchor": "middle" }, String(5 * n))),
    make("text", { x: x(10), y: BOTTOM + 38, "text-anchor": "middle" }, `mol % of ${mixtures.second}`),
    make("path", { d: `M${[...points(highs), ...points(lows).reverse()].join("L")}Z`, fill: "#1759c4", opacity: 0.13 }),
    make("path", { d: `M${points(middles).join("L")}`, fill: "none", stroke: "#1759c4", "stroke-width": 2 }),
    values.map((each, n) => make("circle", { cx: x(n), cy: y(middles[n]), r: n === step ? 7 : 2.5, fill: each.in_domain === false ? "#e07010" : "#1759c4" }))));
  const share = `${Math.round(100 * mixtures.fractions[step])} mol %`;
  const found = values[step];
  byId("fraction").ariaValueText = share;
  fill(byId("reading"), `At ${share}: `, make("b", {}, amount(stated, found)), " ", soft(interval(stated, found)), " ", origin(stated), " ", warning(found));
}

function ask() {
  remember({ isNewQuestion: true });
  mix();
}

addEventListener("served", () => offer(byId("mixed-property"), Object.entries(served.properties).map(([name, { label, classes }]) =>
  [name, classes.length ? `${label}: probability of ${classes.at(-1)}` : label])));
for (const control of ["mixed-property", "fraction"]) {
  byId(control).addEventListener("input", draw);
  byId(control).addEventListener("change", () => remember());
}
byId("architecture").addEventListener("change", ask);
new ResizeObserver(() => requestAnimationFrame(draw)).observe(byId("curve"));
onSubmit("mix-form", ask);
onOutdated("mix-form", () => channel.cancel());
