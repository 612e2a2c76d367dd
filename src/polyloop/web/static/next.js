// The tab Next experiments: from the measurements so far to the next batch.

import { Goals } from "./goals.js";
import { JobControls } from "./job.js";
import { button, byId, dropZone, fill, make, mark, onSubmit } from "./parts.js";
import { served } from "./server.js";
import { Sheet } from "./sheet.js";
import { showShortlist } from "./shortlist.js";
import { Stock } from "./stock.js";

const job = new JobControls("next-job");
const goals = new Goals("next-goals");
const stock = new Stock("next-stock", "Or drop a table of candidates", "The polymers that could be made.", {});
const sheet = new Sheet("next-sheet", "so-far", "Drop the measurements so far here, or choose them", { learns: true, onRead: offerGoals });
const fixed = make("div", { class: "fields" });
const shownBatches = make("p");
let measured = {};
let batches = [];

function setBatches(files) {
  batches = files;
  fill(shownBatches, files.map((file) => [make("b", {}, file.name), " ",
    button("Remove", () => setBatches(batches.filter((each) => each !== file)), { "aria-label": `Remove ${file.name}` }), " "]));
  shownBatches.dispatchEvent(new Event("input", { bubbles: true }));
}

function offerGoals() {
  if (sheet.found) {
    measured = Object.fromEntries(sheet.found.targets.map((each) => [each.name, { ...each, label: each.name }]));
    const titles = sheet.found.columns.filter(({ role }) => ["condition", "molecule"].includes(role));
    fill(fixed, titles.map(({ title }) => make("label", {}, `${title} in the next experiments`, make("input", { name: title, placeholder: "as in the table of candidates" }))));
  }
  // A predicted property that shares a measured one's name would be renumbered, so it is left out.
  const isApart = ([name]) => !(name.replace(/_\d+$/, "") in measured || name in measured);
  const predicted = Object.keys(served.conditions).length ? [] : Object.entries(served.properties).filter(isApart);
  goals.properties = sheet.file ? { ...measured, ...Object.fromEntries(predicted.map(([name, each]) => [name, { ...each, label: `${each.label}, predicted` }])) } : {};
}

async function suggest() {
  if (!sheet.check()) return;
  mark(byId("suggested"), "gone");
  const { options, named } = goals.asked;
  const given = [...fixed.querySelectorAll("input")].filter(({ value }) => value).map(({ name, value }) => [name, value]);
  const found = await job.run("suggest", {
    ...sheet.options,
    ...options,
    stock: stock.monomers,
    max_monomers: byId("next-most").valueAsNumber,
    count: byId("next-count").valueAsNumber,
    conditions: Object.fromEntries(given),
    with_models: named.some((name) => !(name in measured)),
  }, { file: sheet.file, candidates: stock.file, batches });
  if (found) showShortlist(byId("suggested"), found);
}

fill(byId("next-batches"), dropZone("batch", "Drop earlier batches here, if there are any", "As you downloaded them, filled in or not. No row of theirs is suggested again.",
  (file) => setBatches([...batches, file])), shownBatches);
byId("next-job").before(fixed);
addEventListener("served", offerGoals);
onSubmit("next-form", suggest);
job.stopWhenOutdated("next-form");
