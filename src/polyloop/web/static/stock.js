// What could be made: monomers that are typed or taken from a shipped set, or else a dropped table.

import { button, byId, dropZone, fill, lines, make, offer } from "./parts.js";
import { served } from "./server.js";

export class Stock {
  file = null;

  // `label` and `hint` describe the table. `onChange` is called when one comes or goes.
  constructor(id, label, hint, { attributes = {}, onChange = () => {} }) {
    const input = make("textarea", { id: `${id}-monomers`, rows: 6, placeholder: "methyl methacrylate\nbutyl acrylate\nC=Cc1ccccc1", autocapitalize: "off", spellcheck: false, ...attributes });
    const sets = make("select", { "aria-label": "Add a set of monomers" });
    const [typed, chosen] = [make("div", {}, make("label", { for: input.id }, "Monomers, one to a line"), input, sets), make("p")];
    const changed = () => byId(id).dispatchEvent(new Event("input", { bubbles: true }));
    const take = (file) => {
      this.file = file;
      typed.hidden = Boolean(file);
      fill(chosen, file && [make("b", {}, file.name), " ", button("Remove", () => take(null))]);
      changed();
      onChange();
    };
    sets.addEventListener("change", () => {
      input.value = [...lines(input.value), sets.value].join("\n");
      sets.value = "";
      changed();
    });
    addEventListener("served", () => offer(sets, [["", "Add a set…"], ...served.sets.map((name) => [name])]));
    fill(byId(id), typed, chosen, dropZone(`${id}-file`, label, hint, take));
    this.input = input;
  }

  get monomers() {
    return this.file ? [] : lines(this.input.value);
  }
}
