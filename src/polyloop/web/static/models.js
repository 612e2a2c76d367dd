// The tab Models: the workspace, and each model's terms, properties and data.

import { button, byId, fill, make, scrolling, soft } from "./parts.js";
import { asJson, Channel, chooseModel, request, served } from "./server.js";

const HEADINGS = { terms: "Terms of use", weaknesses: "Weaknesses", data: "Data", credit: "Credit" };
const channel = new Channel(byId("workspace"), "workspace");

export function showTerms(model) {
  [...byId("cards").children].find((card) => encodeURIComponent(card.dataset.name) === model)?.scrollIntoView();
}

function card([title, lines]) {
  const facts = Object.fromEntries(lines);
  // A target's line is followed by one with no title, which has its error.
  const targets = lines.flatMap(([kind, text], place) => kind === "target" ? [[text, lines[place + 1]?.[0] === "" && lines[place + 1][1]]] : []);
  const rest = lines.filter(([kind]) => !["", "target", "about", "name", ...Object.keys(HEADINGS)].includes(kind));
  const details = (summary, rows) => make("details", {}, make("summary", {}, summary), scrolling(`${summary} of ${title}`, make("table", {}, rows)));
  return make("div", { class: "card", "data-name": facts.name ?? title },
    make("h2", {}, title), facts.about && make("p", {}, `It predicts ${facts.about}.`),
    Object.entries(HEADINGS).map(([kind, heading]) => facts[kind] && [make("h3", {}, heading), make("p", {}, facts[kind])]),
    details("Properties and errors", targets.map(([text, error]) => make("tr", {}, make("td", {}, text, soft(error))))),
    details("Technical details", rest.map(([kind, text]) => make("tr", {}, make("th", { scope: "row" }, kind), make("td", {}, text)))));
}

async function manage(path, options, next) {
  if (await channel.run((signal) => request(`workspace/${path}`, { ...options, signal }, ""))) chooseModel(next);
}

function kept({ id, name, trained, errors }) {
  const chosen = byId("model").value;
  const actions = make("div", { class: "actions" });
  const usual = () => fill(actions,
    id === chosen ? make("b", {}, "In use") : button("Use", () => chooseModel(id)),
    served.may_train && [
      make("a", { href: `/api/workspace/${id}/report`, target: "_blank" }, "Report"),
      make("a", { href: `/api/workspace/${id}/model`, download: "" }, "Download"),
      button("Rename", rename),
      button("Delete", remove)]);
  const rename = () => {
    const input = make("input", { value: name, "aria-label": "New name", maxlength: 100, required: "", pattern: ".*\\S.*" });
    const form = make("form", { class: "actions" }, input, make("button", {}, "Save"), button("Keep the old name", usual));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      manage(`${id}/name`, asJson({ name: input.value }, "PUT"), chosen);
    });
    fill(actions, form);
    input.select();
  };
  const remove = () => {
    fill(actions, "This cannot be undone.", button("Delete for good", () => manage(id, { method: "DELETE" }, id === chosen ? "" : chosen)), button("Keep it", usual));
    actions.lastChild.focus();
  };
  return make("article", {}, make("h3", {}, name, " ", soft(trained.slice(0, 16).replace("T", " "))), errors.map((text) => make("p", { class: "soft" }, text)), usual());
}

addEventListener("served", () => {
  byId("workspace").hidden = !(served.may_train || served.workspace.length);
  fill(byId("kept"), served.workspace.map(kept), make("p", { class: "soft" }, served.workspace.length
    ? "A model’s file and its report hold the structures and the values that it learned from."
    : ["There is none yet. ", make("a", { href: "#train" }, "Train one"), " on your measurements."]));
  fill(byId("cards"), Object.entries(served.cards).map(card));
});
