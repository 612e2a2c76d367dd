import { amount, ask, built, byId, complain, interval, intervalTitle, make, onSubmit, origin, picture, sentence, served, soft, warning } from "./parts.js";

const MOST = 12;

export async function compare() {
  const polymers = byId("polymers").value.split("\n").map((line) => line.trim()).filter(Boolean);
  byId("comparison").hidden = true;
  if (!polymers.length || polymers.length > MOST) return complain("polymers", `Give from 1 to ${MOST} polymers; Spreadsheet takes more.`);
  const answer = await ask("predict", { polymers, pictures: true }, ["polymers"], byId("compare-form"));
  if (!answer) return;
  const bad = answer.results.filter((result) => result.error);
  complain("polymers", bad.map((result) => `${result.polymer}: ${sentence(result.error)}`).join("\n"));
  const good = answer.results.filter((result) => !result.error);
  const head = make("tr", {}, make("td", {}, soft(`value and ${intervalTitle}`)),
    good.map((result) => make("th", { scope: "col" }, picture(result.picture, ""), result.polymer, soft(built(result)), result.assumed.map(soft))));
  const rows = Object.entries(served.properties).map(([name, { label }]) =>
    make("tr", {}, make("th", { scope: "row" }, label, origin(name)),
      good.map(({ properties: { [name]: found } }) => make("td", {}, make("b", {}, amount(name, found)), soft(interval(name, found)), warning(found)))));
  byId("comparison").replaceChildren(make("table", {}, make("thead", {}, head), make("tbody", {}, rows)));
  byId("comparison").hidden = !good.length;
}

onSubmit("compare-form", compare);
