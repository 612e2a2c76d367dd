// The tab Compare: some polymers side by side.

import { remember } from "./address.js";
import { byId, complain, fill, lines, make, mark, onOutdated, onSubmit, picture, scrolling, sentence, soft } from "./parts.js";
import { Channel, conditions, served } from "./server.js";
import { amount, built, byGroup, interval, intervalTitle, origin, warning } from "./values.js";

const MOST = 12;
const channel = new Channel(byId("compare-form"), "polymers", "conditions");

export async function compare() {
  const polymers = lines(byId("polymers").value);
  mark(byId("comparison"), "stale");
  if (!polymers.length || polymers.length > MOST) return complain("polymers", `Give from 1 to ${MOST} polymers; Spreadsheet takes more.`);
  const answer = await channel.ask("predict", { polymers, pictures: true, conditions: conditions() });
  if (!answer) return;
  const { good = [], bad = [] } = Object.groupBy(answer.results, ({ error }) => error ? "bad" : "good");
  complain("polymers", bad.map((result) => `${result.polymer}: ${sentence(result.error)}`).join("\n"));
  const head = make("tr", {}, make("td", {}, soft(`value and ${intervalTitle(served.properties)}`)),
    good.map((result) => make("th", { scope: "col" }, picture(result.picture, ""), result.polymer, soft(built(result)), result.assumed.map(soft))));
  const bodies = good.length && byGroup(served.properties, good.length + 1, (name, stated) =>
    make("tr", {}, make("th", { scope: "row" }, stated.label, origin(stated)),
      good.map(({ properties: { [name]: found } }) => make("td", {}, make("b", {}, amount(stated, found)), soft(interval(stated, found)), warning(found)))));
  fill(byId("comparison"), scrolling("Comparison", make("table", {}, make("thead", {}, head), bodies)));
  mark(byId("comparison"), good.length ? "fresh" : "gone");
}

onSubmit("compare-form", () => {
  remember({ isNewQuestion: true });
  compare();
});
onOutdated("compare-form", () => channel.cancel());
