import { compare } from "./compare.js";
import { mix } from "./mix.js";
import { byId, make, served } from "./parts.js";
import { predict } from "./predict.js";
import { solvents } from "./solvents.js";
import "./spreadsheet.js";

const needsConditions = Object.keys(served.conditions).length > 0;
const actions = { predict, compare, mix };
const visited = new Set();

function show() {
  const views = [...document.querySelectorAll("[data-view]")];
  const [asked, model] = location.hash.slice(1).split("/");
  const { view } = (views.find((each) => each.dataset.view === asked) ?? views[0]).dataset;
  for (const each of views) each.hidden = each.dataset.view !== view;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  byId("conditions").hidden = !(needsConditions && view in actions);
  [...byId("cards").children].find((card) => encodeURI(card.dataset.name) === model)?.scrollIntoView();
  // Each view opens on an example, so that it shows what it is for.
  if (!visited.has(view) && !needsConditions) actions[view]?.();
  if (!visited.has(view) && view === "solvents") solvents();
  visited.add(view);
}

byId("names").append(...served.names.map((value) => make("option", { value })));
byId("conditions").querySelector(".fields").append(...Object.entries(served.conditions).map(([name, { levels, known, is_molecule, may_be_empty }]) => {
  const kind = is_molecule ? { list: "molecules", placeholder: "name or SMILES", spellcheck: false } : { inputmode: "decimal", placeholder: known };
  return make("label", {}, name + (may_be_empty ? " (may be empty)" : ""), levels.length
    ? make("select", { name }, [...levels, ...(may_be_empty ? [""] : [])].map((level) => make("option", {}, level)))
    : make("input", { name, ...kind, "aria-describedby": "conditions-error" }));
}), make("datalist", { id: "molecules" }, served.molecules.map((value) => make("option", { value }))));
byId("cards").append(...Object.entries(served.cards).map(([name, lines]) =>
  make("div", { class: "card", "data-name": Object.fromEntries(lines).name ?? name }, make("h2", {}, name),
    make("table", {}, lines.map(([title, text]) => make("tr", {}, make("th", {}, title), make("td", {}, text)))))));
byId("polymer").value ||= "PET";
addEventListener("hashchange", show);
show();
