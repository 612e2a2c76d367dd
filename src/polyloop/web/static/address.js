// Keeping the page's state in its address, as in #predict?polymer=PMMA, for reloading, sharing and going back.

import { byId } from "./parts.js";
import { conditionInputs } from "./server.js";

const views = [...document.querySelectorAll("[data-view]")];

export function readAddress() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/s);
  const [asked, place] = path.split("/");
  const section = views.find((each) => each.dataset.view === asked) ?? views[0];
  return { section, view: section.dataset.view, place, fields: query ? new URLSearchParams(query) : null };
}

// The inputs of a view that its address holds, by key.
function kept(section) {
  const own = [...section.querySelectorAll("[data-kept]")].map((input) => [input.id, input]);
  const given = conditionInputs().map((input) => [`at ${input.name}`, input]);
  return [...own, ...(byId("conditions").hidden ? [] : given)];
}

const textOf = (input) => input.type === "checkbox" ? (input.checked ? "yes" : "") : input.value;

// Write the inputs into the address. A new question is a step of its own in the history.
export function remember({ isNewQuestion = false } = {}) {
  const { section, view, place } = readAddress();
  const fields = [...kept(section), ["model", byId("model")], ["units", byId("units")]].map(([key, input]) => [key, textOf(input)]);
  const address = `#${view}${place ? `/${place}` : ""}?${new URLSearchParams(fields.filter(([, text]) => text))}`;
  if (address !== location.hash) history[isNewQuestion ? "pushState" : "replaceState"](null, "", address);
}

export function restore(section, fields) {
  for (const [key, input] of kept(section)) {
    const text = fields.get(key) ?? input.defaultValue ?? "";
    if (text === textOf(input)) continue;
    if (input.type === "checkbox") input.checked = Boolean(text);
    else if (!input.options || [...input.options].some(({ value }) => value === text)) input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
