import { amount, ask, byId, interval, make, onSubmit, picture, rounded, served, soft, warning } from "./parts.js";

let mixtures = null;

export async function mix() {
  const question = Object.fromEntries(["first", "second", "architecture"].map((field) => [field, byId(field).value]));
  mixtures = await ask("mix", question, ["second", "first"], byId("mix-form"));
  byId("mixture").hidden = !mixtures;
  if (!mixtures) return;
  const ends = [[mixtures.results[0], question.first], [mixtures.results.at(-1), question.second]];
  byId("mixed-units").replaceChildren(...ends.map(([result, name]) => picture(result.picture, name) || ""));
  draw();
}

function draw() {
  if (!mixtures) return;
  const name = byId("mixed-property").value;
  const step = Number(byId("fraction").value);
  const values = mixtures.results.map((result) => result.properties[name]);
  // Classes are drawn as the probability of the last, and a logarithmic property on its own scale.
  const { label: title, classes, logarithmic } = served.properties[name];
  const height = (each, side) => classes.length ? each.probabilities[classes.at(-1)] : (logarithmic ? Math.log10 : Number)(each[side] ?? each.value);
  const [lows, middles, highs] = ["low", "value", "high"].map((side) => values.map((each) => height(each, side)));
  const [bottom, top] = [Math.min(...lows), Math.max(...highs)];
  const width = byId("curve").clientWidth;
  const x = (n) => 56 + (width - 76) * mixtures.fractions[n];
  const y = (value) => 230 - (215 * (value - bottom)) / (top - bottom || 1);
  const points = (list) => list.map((value, n) => `${x(n)} ${y(value)}`);
  const levels = [0, 1, 2, 3, 4].map((n) => bottom + (n * (top - bottom)) / 4);
  const label = classes.length ? `The probability that ${title} is ${classes.at(-1)}, against composition` : `${title} against composition, with its 90% interval`;
  const tick = (level) => logarithmic ? String(Number((10 ** level).toPrecision(2))) : rounded(level, (top - bottom) / 2);
  byId("curve").replaceChildren(make("svg", { viewBox: `0 0 ${width} 260`, role: "img", "aria-label": label },
    levels.flatMap((level) => [
      make("path", { d: `M56 ${y(level)}H${width - 20}`, stroke: "#dde2ea" }),
      make("text", { x: 50, y: y(level) + 4, "text-anchor": "end" }, tick(level))]),
    [0, 5, 10, 15, 20].map((n) => make("text", { x: x(n), y: 250, "text-anchor": "middle" }, `${5 * n}%`)),
    make("path", { d: `M${[...points(highs), ...points(lows).reverse()].join("L")}Z`, fill: "#1759c4", opacity: 0.13 }),
    make("path", { d: `M${points(middles).join("L")}`, fill: "none", stroke: "#1759c4", "stroke-width": 2 }),
    values.map((each, n) => make("circle", { cx: x(n), cy: y(middles[n]), r: n === step ? 7 : 2.5, fill: each.in_domain === false ? "#e07010" : "#1759c4" }))));
  const share = `${Math.round(100 * mixtures.fractions[step])} mol %`;
  const found = values[step];
  byId("fraction").setAttribute("aria-valuetext", share);
  byId("reading").replaceChildren(make("span", {}, `At ${share}: `, make("b", {}, amount(name, found)), " ",
    soft([interval(name, found), served.properties[name].origin].filter(Boolean).join(", ")), " ", warning(found)));
}

byId("mixed-property").append(...Object.entries(served.properties).map(([name, { label, classes }]) =>
  make("option", { value: name }, classes.length ? `${label}: probability of ${classes.at(-1)}` : label)));
for (const control of ["mixed-property", "fraction"]) byId(control).addEventListener("input", draw);
byId("architecture").addEventListener("change", mix);
addEventListener("resize", () => byId("curve").clientWidth && draw());
onSubmit("mix-form", mix);
