import { amount, ask, built, byId, complain, interval, intervalTitle, make, onSubmit, origin, picture, rounded, sentence, served, soft, warning } from "./parts.js";

let chosen = Object.keys(served.properties)[0];

export async function predict() {
  byId("prediction").hidden = true;
  const answer = await ask("predict", { polymers: [byId("polymer").value], pictures: true }, ["polymer"], byId("predict-form"));
  if (!answer) return;
  const [result] = answer.results;
  if (result.error) return complain(result.error.startsWith("for ") ? "conditions" : "polymer", sentence(result.error));
  const rows = Object.entries(result.properties).map(([name, found]) => {
    const { label } = served.properties[name];
    const button = make("button", { type: "button", "data-name": name }, label);
    button.addEventListener("click", async () => {
      await explain(result, name);
      byId("why").scrollIntoView({ block: "nearest" });
    });
    return make("tr", {},
      make("th", { scope: "row" }, button, origin(name)),
      make("td", { class: "right" }, make("b", {}, amount(name, found))),
      make("td", { class: "right" }, make("div", {}, interval(name, found)), warning(found)));
  });
  const head = make("tr", {}, make("th", {}, "property"), ["value", intervalTitle].map((title) => make("th", { class: "right" }, title)));
  byId("predicted").textContent = result.polymer;
  byId("built").textContent = built(result);
  byId("assumed").textContent = result.assumed.join(" ");
  byId("properties").replaceChildren(make("thead", {}, head), make("tbody", {}, rows));
  byId("why").replaceChildren(picture(result.picture, "The repeat unit") || "");
  byId("prediction").hidden = false;
  await explain(result, chosen);
}

async function explain(result, name) {
  chosen = name;
  for (const button of byId("properties").querySelectorAll("button")) button.setAttribute("aria-pressed", button.dataset.name === name);
  const found = await ask("explain", { polymer: result.polymer, property: name }, ["polymer"], byId("why"));
  if (!found) return;
  const largest = Math.abs(found.groups[0].contribution) || 1;
  const rows = found.groups.map(({ group, place, contribution }) => {
    const bar = make("span", { class: contribution > 0 ? "raises" : "lowers" });
    bar.style.width = `${(48 * Math.abs(contribution)) / largest}%`;
    const text = `${contribution > 0 ? "+" : ""}${rounded(contribution, found.width)} ${found.unit}`;
    return make("tr", {}, make("th", { scope: "row" }, group, soft(place)), make("td", { class: "bar" }, bar), make("td", { class: "right" }, text));
  });
  byId("why").replaceChildren(
    make("h2", {}, "Why"),
    make("p", {}, found.summary),
    picture(found.picture, "The repeat unit, coloured by contribution"),
    make("p", { class: "soft" }, "Orange groups raise the value, and blue ones lower it."),
    make("table", {}, rows));
}

onSubmit("predict-form", predict);
for (const example of byId("examples").children) {
  example.addEventListener("click", () => {
    byId("polymer").value = example.textContent;
    predict();
  });
}
