import { byId, complain, make, onSubmit, send, served } from "./parts.js";

const MAX_BYTES = 50e6;
let hasUploaded = false;

// A header's row or a decimal sign that was given for one file must not be applied to the next.
function uploadAnother() {
  for (const field of hasUploaded ? byId("table-options").querySelectorAll(".fields [name]:not([name=format])") : []) {
    field.value = field.options?.[0].value ?? "";
  }
  hasUploaded = true;
  upload();
}

async function upload() {
  const [file] = byId("file").files;
  const status = byId("table-status");
  status.textContent = byId("table-reading").textContent = "";
  if (!file) return complain("file", "Choose a file first.");
  if (file.size > MAX_BYTES) return complain("file", "The file is over 50 MB; polyloop predict takes any size.");
  status.textContent = `Predicting for ${file.name}…`;
  const options = new URLSearchParams([...new FormData(byId("table-form"))].flatMap(
    ([name, text]) => text.split(/\r?\n/).map((line) => [name, line.trim()])));
  const response = await send(`/api/table?${options}`, file, ["file"], byId("drop"));
  status.textContent = "";
  if (byId("file-error").textContent.includes("the option")) byId("table-options").open = true;
  if (!response) return;
  byId("table-reading").textContent = decodeURIComponent(response.headers.get("X-Reading"));
  const [rows, good] = ["X-Rows", "X-Good-Rows"].map((name) => Number(response.headers.get(name)));
  const name = `${file.name.replace(/\.[^.]*$/, "")}-predictions.${options.get("format")}`;
  const link = make("a", { href: URL.createObjectURL(response.content), download: name }, `Download ${name}`);
  const rest = good < rows ? "; the column “error” says why the others did not" : "";
  status.append(`${good.toLocaleString()} of ${rows.toLocaleString()} rows got predictions${rest}. `, link);
  link.click();
}

for (const kind of ["dragover", "dragleave", "drop"]) {
  byId("drop").addEventListener(kind, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("over", kind === "dragover");
    if (kind !== "drop") return;
    byId("file").files = event.dataTransfer.files;
    uploadAnother();
  });
}
byId("table-targets").append(...Object.entries(served.properties).map(([value, { label }]) =>
  make("label", {}, make("input", { type: "checkbox", name: "target", value }), label)));
byId("file").addEventListener("change", uploadAnother);
onSubmit("table-form", upload);
