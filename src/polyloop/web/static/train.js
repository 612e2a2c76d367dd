// The tab Train: a sheet of measurements becomes a model in the workspace.

import { JobControls, messages } from "./job.js";
import { byId, fill, make, onSubmit } from "./parts.js";
import { chooseModel } from "./server.js";
import { Sheet } from "./sheet.js";

const job = new JobControls("train-job");
const sheet = new Sheet("train-sheet", "measurements", "Drop a sheet of measurements here, or choose one", { learns: true, onRead() {} });

async function train() {
  if (!sheet.check()) return;
  byId("trained").hidden = true;
  const options = { ...sheet.options, name: byId("train-name").value, from_model: byId("train-prior").value };
  const found = await job.run("train", options, { file: sheet.file });
  if (!found) return;
  const { id, name, errors } = found.model;
  const report = `/api/workspace/${id}/report`;
  fill(byId("trained"),
    make("h2", {}, `${name} is trained`),
    make("ul", {}, errors.map((text) => make("li", {}, text))),
    make("p", {}, "It is saved, and now answers on every tab. ", make("a", { href: "#predict" }, "Predict with it"), ", ",
      make("a", { href: "#design" }, "design recipes"), ", or ", make("a", { href: report, target: "_blank" }, "open its report by itself"), "."),
    make("details", found.messages.some((each) => each.is_warning) ? { open: "" } : {}, make("summary", {}, "What training found"), make("ul", {}, messages(found.messages))),
    make("iframe", { src: report, title: `The report of ${name}`, sandbox: "allow-scripts" }));
  byId("trained").hidden = false;
  byId("trained").scrollIntoView({ block: "start" });
  chooseModel(id);
}

onSubmit("train-form", train);
