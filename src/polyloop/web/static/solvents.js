import { amount, askPlainly, built, byId, complain, interval, make, onSubmit, origin, sentence, served, soft, warning } from "./parts.js";

export async function solvents() {
  const listed = byId("solvents").value.split("\n").map((line) => line.trim()).filter(Boolean);
  byId("solubility").hidden = true;
  if (!listed.length) return complain("solvents", "Give a solvent or more.");
  const answer = await askPlainly("solubility", { polymer: byId("solute").value, solvents: listed }, ["solute", "solvents"], byId("solvents-form"));
  if (!answer) return;
  const [first] = answer.results;
  if (first.error) return complain("solute", sentence(first.error));
  const stated = served.solubility;
  const head = make("tr", {}, make("th", {}, "solvent"),
    Object.values(stated).map(({ label }) => make("th", { scope: "col" }, label)));
  const chance = ({ properties }) => properties.soluble.probabilities.yes;
  const rows = answer.results.map((result, place) => [listed[place], result]).sort((a, b) => chance(b[1]) - chance(a[1]))
    .map(([solvent, { properties }]) => make("tr", {}, make("th", { scope: "row" }, solvent),
      Object.entries(properties).map(([name, found]) =>
        make("td", {}, make("b", {}, amount(name, found, stated)), soft(interval(name, found, stated)), warning(found)))));
  byId("solubility").replaceChildren(
    make("h2", {}, first.polymer),
    make("p", { class: "soft" }, [built(first), ...first.assumed, "The likeliest solvents come first. Under χ is its 90% interval."].filter(Boolean).join(" ")),
    make("p", {}, origin("chi", stated)),
    make("table", {}, make("thead", {}, head), make("tbody", {}, rows)));
  byId("solubility").hidden = false;
}

onSubmit("solvents-form", solvents);
