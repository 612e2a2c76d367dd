// The specification: a row for each goal or rule, made by choosing.

import { button, byId, fill, make, offer } from "./parts.js";

const GOALS = [["maximize", "as high as possible"], ["minimize", "as low as possible"]];
const RULES = [[">=", "at least"], ["<=", "at most"], ["=", "within"]];

export class Goals {
  #rows = make("div");
  #properties = {};

  // The rows are also written as JSON into a hidden input, which an address can keep.
  constructor(id, attributes = {}) {
    this.kept = make("input", { id: `${id}-rows`, type: "hidden", ...attributes });
    this.kept.addEventListener("input", () => this.#layOut());
    this.#rows.addEventListener("input", () => this.#note());
    const add = button("Add a goal", () => {
      this.#rows.append(this.#row([]));
      this.#changed();
    });
    fill(byId(id), make("fieldset", {}, make("legend", {}, "Goals"), this.#rows, add), this.kept);
  }

  // Set what can be asked for: by name, each property's `label`, `unit` and `classes`.
  set properties(properties) {
    this.#properties = properties;
    this.#layOut();
  }

  // Return the options `where`, `maximize` and `minimize`, and the properties that they name.
  get asked() {
    const options = { where: [], maximize: [], minimize: [] };
    const rows = this.#values();
    for (const [name, relation, value, tolerance, unit] of rows) {
      if (relation in options) options[relation].push(name);
      else if (relation.startsWith("is ")) options.where.push(`${name} = ${relation.slice(3)}`);
      else options.where.push(`${name} ${relation} ${value}${relation === "=" ? ` ± ${tolerance}` : ""} ${/^\d/.test(unit) ? "" : unit}`.trim());
    }
    return { options, named: rows.map(([name]) => name) };
  }

  #values = () => [...this.#rows.children].map((row) => [...row.querySelectorAll("select, input, output")].map(({ value }) => value));

  #note() {
    this.kept.value = JSON.stringify(this.#values());
  }

  #changed() {
    this.#rows.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #layOut() {
    let rows = [];
    try {
      rows = JSON.parse(this.kept.value).filter(([name]) => name in this.#properties);
    } catch {
      // Nothing is kept yet, or the address is damaged.
    }
    fill(this.#rows, Object.keys(this.#properties).length && (rows.length ? rows : [[]]).map((each) => this.#row(each)));
  }

  #row([name, relation, value = "", tolerance = "", unitBefore]) {
    const property = offer(make("select", { "aria-label": "Property" }), Object.entries(this.#properties).map(([each, { label }]) => [each, label]), name);
    const wish = make("select", { "aria-label": "Goal" });
    const [number, margin] = [["Value", value], ["Tolerance", tolerance]].map(([label, text]) => make("input", { type: "number", step: "any", "aria-label": label, value: text }));
    const [sign, unit] = [make("span", {}, "±"), make("output", {}, unitBefore)];
    const update = (chosen) => {
      const stated = this.#properties[property.value];
      if (unit.value !== stated.unit) number.value = margin.value = ""; // they were typed for another unit
      unit.value = stated.unit;
      offer(wish, stated.classes.length ? stated.classes.map((each) => [`is ${each}`]) : [...GOALS, ...RULES], chosen);
      number.required = RULES.some(([each]) => each === wish.value);
      margin.required = wish.value === "=";
      number.hidden = number.disabled = unit.hidden = !number.required;
      margin.hidden = margin.disabled = sign.hidden = !margin.required;
    };
    update(relation);
    for (const list of [property, wish]) list.addEventListener("input", () => update(wish.value));
    const remove = button("×", () => {
      row.remove();
      this.#changed();
    }, { "aria-label": "Remove this goal" });
    const row = make("div", { class: "goal" }, property, wish, number, sign, margin, unit, remove);
    return row;
  }
}
