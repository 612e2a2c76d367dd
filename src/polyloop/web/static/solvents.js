// The tab Solvents: one polymer in a list of solvents.

import { remember } from "./address.js";
import { byId, complain, fill, lines, make, mark, onOutdated, onSubmit, scrolling, sentence, soft } from "./parts.js";
import { Channel, conditions, served } from "./server.js";
import { amount, built, interval, origin, warning } from "./values.js";

const channel = new Channel(byId("solvents-form"), "solute", "solvents", "conditions");

export async function solvents() {
  const names = lines(byId("solvents").value);
  mark(byId("solubility"), "gone");
  if (!names.length) return complain("solvents", "Give a solvent or more.");
  const answer = await channel.ask("solubility", { polymer: byId("solute").value, solvents: names, conditions: conditions(served.solvent_conditions) });
  if (!answer) return;
  const [first] = answer.results;
  if (first.error) return complain(first.error.startsWith("for ") ? "conditions" : "solute", sentence(first.error));
  const stated = served.solubility;
  const head = make("tr", {}, make("th", {}, "solvent"), Object.values(stated).map(({ label }) => make("th", { scope: "col" }, label)));
  const chance = ({ properties }) => properties.soluble?.probabilities.yes ?? 0;
  const rows = answer.results.map((result, place) => [names[place], result]).sort((a, b) => chance(b[1]) - chance(a[1]))
    .map(([solvent, { properties }]) => make("tr", {}, make("th", { scope: "row" }, solvent),
      Object.entries(properties).map(([name, found]) =>
        make("td", {}, make("b", {}, amount(stated[name], found)), soft(interval(stated[name], found)), warning(found)))));
  const notes = [built(first), ...first.assumed, chance(first) && "The likeliest solvents come first.", "Under a number is its 90% interval."];
  fill(byId("solubility"),
    make("h2", {}, first.polymer),
    make("p", { class: "soft" }, notes.filter(Boolean).join(" ")),
    make("p", {}, origin(Object.values(stated)[0])),
    scrolling("Solubility", make("table", {}, make("thead", {}, head), make("tbody", {}, rows))));
  mark(byId("solubility"), "fresh");
}

onSubmit("solvents-form", () => {
  remember({ isNewQuestion: true });
  solvents();
});
onOutdated("solvents-form", () => channel.cancel());
