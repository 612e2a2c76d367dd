// The explanation of one property: each group's contribution, and the small changes that move it most.

import { button, byId, fill, make, picture, soft } from "./parts.js";
import { Channel, conditions } from "./server.js";
import { rounded } from "./values.js";

const channel = new Channel(byId("why"), "why");

export const stopExplaining = () => channel.cancel();

// `open` is called with a changed polymer that the user wants to see.
export async function explain(polymer, property, open) {
  fill(byId("why"));
  const found = await channel.ask("explain", { polymer, property, conditions: conditions() });
  if (!found) return;
  const signed = (value) => `${value > 0 ? "+" : ""}${rounded(value, found.width)} ${found.unit}`;
  const largest = Math.abs(found.groups[0].contribution) || 1;
  const groups = found.groups.map(({ group, place, contribution }) => {
    const bar = make("span", { class: contribution > 0 ? "raises" : "lowers" });
    bar.style.width = `${(48 * Math.abs(contribution)) / largest}%`;
    return make("tr", {}, make("th", { scope: "row" }, group, " ", soft(place)), make("td", { class: "bar" }, bar), make("td", { class: "right" }, signed(contribution)));
  });
  const changes = found.changes.map(({ change, polymer, difference, in_domain }) =>
    make("tr", {}, make("th", { scope: "row" }, button(change, () => open(polymer), { title: polymer })),
      make("td", { class: "right" }, !in_domain && [make("span", { class: "outside" }, "out of domain"), " "], signed(difference))));
  fill(byId("why"),
    make("p", {}, found.summary),
    picture(found.picture, "The repeat unit, coloured by contribution"),
    make("p", { class: "soft" }, "Orange groups raise the value, and blue ones lower it."),
    make("table", {}, groups),
    changes.length && [make("h3", {}, "Small changes that move it most"), make("table", {}, changes)]);
}
