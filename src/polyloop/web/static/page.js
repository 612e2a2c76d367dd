// The frame of the page: its tabs, and the choice of a model, of units and of conditions.

import { readAddress, remember, restore } from "./address.js";
import { compare } from "./compare.js";
import "./design.js";
import { mix } from "./mix.js";
import { showTerms } from "./models.js";
import "./next.js";
import { byId, complain, fill, listed, make, mark, offer } from "./parts.js";
import { predict } from "./predict.js";
import { conditionInputs, Refusal, request, served } from "./server.js";
import { solvents } from "./solvents.js";
import "./spreadsheet.js";
import "./train.js";

const QUICK = { predict, compare, mix, solvents }; // these answer as soon as they are opened
const WITHOUT_CONDITIONS = ["train", "next", "models"];

let queue = Promise.resolve();
const inTurn = (step) => (queue = queue.then(step).catch((error) => complain("model", error.message)));

// Fetch what the server says of a model, and tell the views.
async function load(model, units) {
  const query = String(new URLSearchParams({ model, units }));
  const answer = await (await request("models", {}, query)).json();
  const hasChanged = query !== served.query;
  Object.assign(served, answer, { query });
  offer(byId("model"), [["", listed(served.titles)], ...served.workspace.map(({ id, name }) => [id, name])], model);
  byId("units").value = units;
  fill(byId("names"), served.names.map((value) => make("option", { value })));
  fill(byId("molecules"), served.molecules.map((value) => make("option", { value })));
  for (const each of document.querySelectorAll("[data-if-on], [data-if-off]")) each.hidden = served.may_train !== "ifOn" in each.dataset;
  if (hasChanged) {
    layOutConditions();
    document.querySelectorAll("[data-view]").forEach(outdate);
  }
  dispatchEvent(new Event("served"));
}

// Choose a model. One that cannot be had is never replaced in silence.
async function choose(model, units) {
  try {
    await load(model, units);
    complain("model", "");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await load("", byId("units").value);
    complain("model", `${error.message} The answers are now those of ${listed(served.titles)}.`);
  }
}

function layOutConditions() {
  const fields = byId("conditions").querySelector(".fields");
  const before = new Map(conditionInputs().map(({ name, value }) => [name, value]));
  fill(fields, Object.entries(served.conditions).map(([name, { levels, known, is_molecule, may_be_empty }]) => {
    const kind = is_molecule ? { list: "molecules", placeholder: "name or SMILES", spellcheck: false } : { inputmode: "decimal", placeholder: known };
    return make("label", {}, name + (may_be_empty ? " (may be empty)" : ""), levels.length
      ? offer(make("select", { name }), ["", ...levels].map((level) => [level]), before.get(name))
      : Object.assign(make("input", { name, ...kind, "aria-describedby": "conditions-error" }), { value: before.get(name) ?? "" }));
  }));
}

// Dim a view's results, and drop any answer that is on its way, since the question has changed.
function outdate(section) {
  for (const result of section.querySelectorAll("[data-result]")) mark(result, "stale");
  section.dispatchEvent(new Event("outdated"));
}

async function show() {
  const { section, view, place, fields } = readAddress();
  const [model, units] = ["model", "units"].map((key) => fields ? fields.get(key) ?? "" : byId(key).value);
  const asked = [model, units || "everyday"];
  if (String(new URLSearchParams({ model, units: asked[1] })) !== served.query) await choose(...asked);
  for (const each of document.querySelectorAll("[data-view]")) each.hidden = each !== section;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  document.title = `${document.querySelector("nav [aria-current]").textContent} · polyloop`;

  const needed = view === "solvents" ? served.solvent_conditions : WITHOUT_CONDITIONS.includes(view) ? [] : Object.keys(served.conditions);
  const inputs = conditionInputs();
  for (const input of inputs) input.parentElement.hidden = !needed.includes(input.name);
  byId("conditions").hidden = !needed.length;
  byId("conditions-help").hidden = view !== "spreadsheet";
  complain("conditions", "");
  if (fields) restore(section, fields);
  remember();
  if (place) showTerms(place);
  const isReady = inputs.every(({ name, value }) => value || !needed.includes(name) || served.conditions[name].may_be_empty);
  if (isReady && section.querySelector("[data-result]:is([hidden], .stale)")) QUICK[view]?.();
}

function change(model) {
  inTurn(async () => {
    await choose(model, byId("units").value);
    remember({ isNewQuestion: true });
    await show();
  });
}

for (const section of document.querySelectorAll("[data-view]")) {
  section.querySelector("form")?.addEventListener("input", () => outdate(section));
}
byId("conditions").addEventListener("input", () => {
  for (const section of document.querySelectorAll("[data-view]")) if (!WITHOUT_CONDITIONS.includes(section.dataset.view)) outdate(section);
});
byId("conditions").addEventListener("keydown", ({ key }) => key === "Enter" && readAddress().section.querySelector("form").requestSubmit());
for (const id of ["model", "units"]) byId(id).addEventListener("change", () => change(byId("model").value));
addEventListener("choose", ({ detail }) => change(detail));
// A file that misses its place must not take the browser away from the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("hashchange", () => inTurn(show));
inTurn(show);
