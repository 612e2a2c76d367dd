// The tab Design: from monomers and goals to recipes.

import { remember } from "./address.js";
import { Goals } from "./goals.js";
import { JobControls } from "./job.js";
import { byId, mark, onSubmit } from "./parts.js";
import { conditions, served } from "./server.js";
import { showShortlist } from "./shortlist.js";
import { Stock } from "./stock.js";

const attributes = { "data-kept": "" };
const job = new JobControls("design-job");
const goals = new Goals("design-goals", attributes);
const stock = new Stock("design-stock", "Or drop a table of monomers", "It may give each one’s least and greatest share, and its price.", { attributes, onChange: offerGoals });

function offerGoals() {
  goals.properties = { ...served.properties, ...(stock.file && { price: { label: "price", unit: "", classes: [] } }) };
}

async function design() {
  remember({ isNewQuestion: true });
  mark(byId("designed"), "gone");
  const sizes = { max_monomers: byId("design-most").valueAsNumber, count: byId("design-count").valueAsNumber };
  const options = { ...goals.asked.options, ...sizes, stock: stock.monomers, conditions: conditions() };
  const found = await job.run("design", options, { monomer_table: stock.file });
  if (found) showShortlist(byId("designed"), found);
}

addEventListener("served", offerGoals);
onSubmit("design-form", design);
job.stopWhenOutdated("design-form");
