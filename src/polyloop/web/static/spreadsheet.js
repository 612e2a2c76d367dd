// The tab Spreadsheet: a table comes back with predictions.

import { downloadLink, JobControls } from "./job.js";
import { byId, fill, make, mark, onSubmit, soft } from "./parts.js";
import { conditions, served } from "./server.js";
import { Sheet } from "./sheet.js";

const job = new JobControls("table-job");
const sheet = new Sheet("table-sheet", "file", "Drop a spreadsheet here, or choose one", {
  learns: false,
  onRead: (isFirst) => isFirst && sheet.found && predict(),
});
const ticked = () => [...byId("table-targets").querySelectorAll(":checked")].map(({ value }) => value);

async function predict() {
  if (!sheet.check()) return;
  mark(byId("table-result"), "gone");
  const given = Object.fromEntries(Object.entries(conditions()).filter(([, text]) => text));
  const options = { ...sheet.options, target: ticked(), format: byId("table-format").value, conditions: given };
  const found = await job.run("predict", options, { file: sheet.file });
  if (!found) return;
  const { rows, good_rows, reading, downloads: [file] } = found;
  const link = downloadLink(file, `Download ${file.name}`);
  const rest = good_rows < rows ? "; the column “error” says why the others did not" : "";
  fill(byId("table-status"), `${good_rows.toLocaleString("en")} of ${rows.toLocaleString("en")} rows got predictions${rest}. `, link);
  byId("table-reading").textContent = reading;
  mark(byId("table-result"), "fresh");
  link.click();
}

addEventListener("served", () => {
  const before = ticked();
  fill(byId("table-targets"), make("legend", {}, "Properties ", soft("all, if none is ticked")), Object.entries(served.properties).map(([value, { label }]) =>
    make("label", { class: "tick" }, make("input", { type: "checkbox", value, ...(before.includes(value) && { checked: "" }) }), label)));
});
onSubmit("table-form", predict);
job.stopWhenOutdated("table-form");
