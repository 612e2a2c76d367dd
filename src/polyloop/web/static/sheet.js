// A dropped table, shown as it is read. The user corrects a column's role by choosing another.

import { byId, complain, dropZone, fill, make, offer, picture, scrolling, sentence, soft } from "./parts.js";
import { Channel } from "./server.js";

const FORMATS = "CSV, Excel, Parquet, JSON, SDF or ChemDraw; up to 50 MB and 200,000 rows.";
// Each role with its label and with the option that lists its columns.
const OF_STRUCTURE = {
  polymer: ["polymer", "polymer_column"],
  monomer: ["monomer", "polymer_column"],
  comonomer: ["comonomer", "polymer_column"],
  share: ["share or ratio", "fraction_column"],
};
const OF_LEARNING = {
  target: ["property to learn", "target"],
  condition: ["condition", "feature_column"],
  molecule: ["solvent or additive", "molecule_column"],
};
const ALONE = ["polymer", "monomer"]; // only one column can be either

export class Sheet {
  file = null;
  found = null; // how it was last read, unless that failed or is under way
  #roles = {};
  #preview = make("div");

  // `onRead` is called when a reading has ended, and is told whether it is the file's first.
  constructor(holder, id, label, { learns, onRead }) {
    Object.assign(this, { id, learns, onRead });
    this.details = byId("reading-options").content.firstElementChild.cloneNode(true);
    this.details.hidden = true;
    this.details.addEventListener("change", ({ target }) => this.#read(["sheet", "header_row", "encoding"].includes(target.name)));
    this.holder = fill(byId(holder), dropZone(id, label, FORMATS, (file) => this.#take(file)), this.#preview, this.details);
    this.channel = new Channel(this.#preview, id);
  }

  // The options for reading that the user has chosen for this file.
  get options() {
    const given = [...this.details.querySelectorAll("[name]")].filter(({ value }) => value);
    return { ...this.#roles, ...Object.fromEntries(given.map(({ name, value }) => [name, value === "true" || value])) };
  }

  // Tell whether the file can be used as it is read, and say why if it cannot.
  check() {
    if (!this.file) complain(this.id, "Drop or choose a file first.");
    else if (this.#preview.ariaBusy === "true") complain(this.id, "The file is still being read.");
    else if (this.found && this.learns && !this.found.targets.length) complain(this.id, "Choose “property to learn” under a column’s title.");
    else if (this.found) return true;
    byId(this.id).focus();
    return false;
  }

  // Nothing that was chosen for one file is applied to the next.
  #take(file) {
    this.file = file;
    for (const field of this.details.querySelectorAll("[name]")) field.value = "";
    this.details.open = this.details.hidden = false;
    fill(this.#preview, make("p", { class: "soft" }, `Reading ${file.name}…`));
    this.#read(true, true);
  }

  async #read(hasNewColumns, isFirst = false) {
    if (hasNewColumns) this.#roles = {};
    this.found = null;
    this.holder.dispatchEvent(new Event("input", { bubbles: true }));
    const options = { ...this.options, guess_targets: this.learns && hasNewColumns, to_predict: !this.learns };
    const found = await this.channel.job("read", options, { file: this.file });
    if (!found && this.#preview.ariaBusy === "true") return; // a newer reading has taken its place
    const isAboutRoles = /“(polymer|fraction) column”/.test(found?.error);
    if (found) complain(this.id, found.error && sentence(found.error) + (isAboutRoles ? " Here, choose a role under a column’s title." : ""));
    if (byId(`${this.id}-error`).textContent.includes("the option") && !isAboutRoles) this.details.open = true;
    const sheet = this.details.querySelector("[name=sheet]");
    if (found || isFirst) sheet.parentElement.hidden = offer(sheet, [["", "found by itself"], ...(found?.sheets ?? []).map((name) => [name])]).length < 3;
    const focused = this.#selects().indexOf(document.activeElement);
    fill(this.#preview, found?.columns && this.#shown(found));
    this.#selects()[focused]?.focus();
    if (this.learns) Object.assign(this.#roles, this.#columnsOf(OF_LEARNING));
    this.found = found && !found.error ? found : null;
    this.onRead(isFirst);
  }

  #selects = () => [...this.#preview.querySelectorAll("select")];

  #columnsOf(roles) {
    const lists = Object.fromEntries(Object.values(roles).map(([, option]) => [option, []]));
    for (const { value, dataset } of this.#selects()) if (value in roles) lists[roles[value][1]].push(dataset.title);
    return lists;
  }

  #correct(select, before) {
    if (ALONE.includes(select.value)) {
      for (const other of this.#selects()) if (other !== select && other.value in OF_STRUCTURE) other.value = "";
      this.details.querySelector("[name=monomers]").value = select.value === "monomer" ? "true" : "";
    }
    if (select.value in OF_STRUCTURE || before in OF_STRUCTURE) Object.assign(this.#roles, this.#columnsOf(OF_STRUCTURE));
    if (this.learns) Object.assign(this.#roles, this.#columnsOf(OF_LEARNING));
    this.#read(false);
  }

  #roleList({ title, role }) {
    const own = /^(share|ratio)/.test(role) ? "share" : role;
    const roles = Object.entries({ ...OF_STRUCTURE, ...(this.learns ? OF_LEARNING : {}) }).map(([value, [label]]) => [value, label]);
    const choices = [["", this.learns ? "not used" : "kept as it is"], ...roles, ...(own && !roles.some(([value]) => value === own) ? [[own]] : [])];
    const select = offer(make("select", { "aria-label": `Role of ${title}`, "data-title": title, class: own && "used" }), choices, own);
    select.addEventListener("change", () => this.#correct(select, own));
    return select;
  }

  #shown({ columns, first, reading, rows, usable, faults, fault_count }) {
    const head = make("tr", {}, make("th", {}, "row"), make("th", {}, "read as"), columns.map((column) => make("th", { scope: "col" }, column.title, this.#roleList(column))));
    const body = first.map(({ row, cells, polymer, picture: drawn, error }) => make("tr", {}, make("th", { scope: "row" }, String(row)),
      make("td", {}, error ? make("span", { class: "error" }, sentence(error)) : picture(drawn, polymer)), cells.map((cell) => make("td", {}, cell))));
    const count = (number) => number.toLocaleString("en");
    const bad = faults.map(({ row, text, cause }) => make("li", {}, `Row ${row}`, text && [", ", make("code", {}, text)], `: ${cause}`));
    return [
      make("h2", {}, this.file.name, " ", soft(`${count(rows)} row${rows === 1 ? "" : "s"}${usable === null ? "" : `, of which ${count(usable)} can be learned from`}`)),
      make("p", { class: "soft" }, reading),
      scrolling(`The first rows of ${this.file.name}`, make("table", { class: "sheet" }, make("thead", {}, head), make("tbody", {}, body))),
      fault_count && make("details", fault_count <= 10 ? { open: "" } : {}, make("summary", {}, `Rows or cells that are left out: ${count(fault_count)}`),
        make("ul", { class: "faults" }, bad, fault_count > bad.length && make("li", {}, `And ${count(fault_count - bad.length)} more.`))),
    ];
  }
}
