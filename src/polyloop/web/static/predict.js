// The tab Predict: one polymer's structure, the values to doubt, its properties and its solvents.

import { remember } from "./address.js";
import { button, byId, complain, fill, listed, lines, make, mark, onDrop, onOutdated, onSubmit, picture, sentence, soft } from "./parts.js";
import { Channel, conditions, served } from "./server.js";
import { amount, built, byGroup, interval, intervalTitle, origin } from "./values.js";
import { explain, stopExplaining } from "./why.js";

const UNSEEN = "“Unseen” means that no polymer from which the model learned that property has it.";
const main = new Channel(byId("predict-form"), "polymer", "conditions");
const solvents = new Channel(byId("dissolves"), "dissolves");
let chosen = "";

function stop() {
  main.cancel();
  solvents.cancel();
  stopExplaining();
}

export async function predict() {
  stop();
  mark(byId("prediction"), "stale");
  const question = { polymers: [byId("polymer").value], pictures: true, monomers: byId("monomers").checked };
  const result = (await main.ask("predict", { ...question, conditions: conditions() }))?.results[0];
  if (!result) return;
  if (result.error) {
    mark(byId("prediction"), "gone");
    return complain(result.error.startsWith("for ") ? "conditions" : "polymer", sentence(result.error));
  }
  const text = question.monomers ? result.portable : result.polymer;
  byId("predicted").textContent = result.polymer;
  fill(byId("structure"), picture(result.picture, "The repeat unit") || soft("It is too large to draw."));
  byId("read-as").textContent = result.read_as;
  byId("built").textContent = built(result);
  byId("assumed").textContent = result.assumed.join(" ");
  showDoubts(result);
  showProperties(result, text);
  mark(byId("prediction"), "fresh");
  choose(text, chosen in served.properties ? chosen : Object.keys(served.properties)[0]);
  showSolvents(text);
}

function showDoubts({ properties, has_marks }) {
  const doubted = Object.entries(properties).filter(([, found]) => found.in_domain === false);
  const reasons = [...Map.groupBy(doubted, ([, { reason }]) => reason)];
  const items = reasons.map(([reason, members]) => {
    const isAll = members.length > 1 && members.length === Object.keys(properties).length;
    const labels = isAll ? "all values" : listed(members.map(([name]) => served.properties[name].label));
    return make("li", {}, make("b", {}, labels), `: ${reason}.`);
  });
  const note = reasons.some(([reason]) => reason.includes("unseen")) && UNSEEN + (has_marks ? " It is marked in the drawing." : "");
  byId("doubts").className = doubted.length ? "warning" : "";
  fill(byId("doubts"), make("h2", {}, doubted.length ? "Values to doubt" : "No value is in doubt"), doubted.length
    ? [make("ul", {}, items), note && make("p", {}, note)]
    : make("p", {}, "The polymer is like those that the models learned from. Each value still has its interval."));
}

function showProperties(result, text) {
  const titles = ["value", intervalTitle(served.properties)].map((title) => make("th", { class: "right" }, title));
  fill(byId("properties"), make("thead", {}, make("tr", {}, make("th", {}, "property"), titles)),
    byGroup(served.properties, 3, (name, stated) => {
      const found = result.properties[name];
      const why = button(stated.label, async () => {
        await choose(text, name);
        byId("why-card").scrollIntoView({ block: "nearest" });
      }, { "data-name": name });
      return make("tr", {},
        make("th", { scope: "row" }, why, origin(stated)),
        make("td", { class: "right" }, make("b", {}, amount(stated, found))),
        make("td", { class: "right" }, make("div", {}, interval(stated, found)),
          found.in_domain === false && make("span", { class: "outside", title: found.reason }, "out of domain")));
    }));
}

function choose(text, name) {
  chosen = name;
  for (const each of byId("properties").querySelectorAll("button")) each.ariaPressed = each.dataset.name === name;
  return explain(text, name, ask);
}

async function showSolvents(polymer) {
  const names = lines(byId("solvents").defaultValue);
  const heading = [make("h2", {}, "Solvents"), make("p", { id: "dissolves-error", class: "error" })];
  fill(byId("dissolves"), heading);
  byId("dissolves").hidden = !served.solubility.chi?.basis; // a lab's own model has its solvent among the conditions
  const answer = !byId("dissolves").hidden && await solvents.ask("solubility", { polymer, solvents: names });
  if (!answer) return;
  const chances = answer.results.map(({ properties: { soluble } }, place) => [names[place], soluble.probabilities.yes, soluble.in_domain]);
  const kinds = [["Likely to dissolve in", 0.7, 2], ["Uncertain in", 0.3, 0.7], ["Unlikely to dissolve in", 0, 0.3]];
  fill(byId("dissolves"), heading, kinds.map(([title, low, high]) => {
    const own = chances.filter(([, chance]) => chance >= low && chance < high).sort((a, b) => b[1] - a[1]);
    return own.length && make("p", {}, make("b", {}, title), ` ${listed(own.map(([name, chance]) => `${name} (${Math.round(100 * chance)}%)`))}.`);
  }), chances.some(([, , inside]) => inside === false) && make("p", { class: "warning" }, "Some of these are out of the model’s domain."),
  make("p", {}, origin(served.solubility.soluble), soft(" · "),
    make("a", { class: "soft", href: `#solvents?${new URLSearchParams({ solute: polymer, solvents: names.join("\n") })}&${served.query}` }, "χ and other solvents")));
}

function ask(text = byId("polymer").value) {
  byId("polymer").value = text;
  remember({ isNewQuestion: true });
  predict();
}

// Put the polymer of a molfile or a ChemDraw file into the field, as text.
async function readDrawing(file) {
  stop();
  mark(byId("prediction"), "stale");
  const found = await main.job("read", { monomers: byId("monomers").checked }, { file });
  if (!found) return;
  const error = found.error || (found.rows > 1 ? `${file.name} holds ${found.rows} structures; Spreadsheet predicts for them all` : found.first[0].error);
  return error ? complain("polymer", sentence(error)) : ask(found.first[0].polymer);
}

onSubmit("predict-form", ask);
onDrop(byId("predict-form"), ([file]) => readDrawing(file));
byId("polymer").addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!/^M {2}END/m.test(text)) return;
  event.preventDefault();
  readDrawing(new File([text], "the molfile"));
});
for (const example of byId("examples").children) example.addEventListener("click", () => ask(example.textContent));
onOutdated("predict-form", stop);
