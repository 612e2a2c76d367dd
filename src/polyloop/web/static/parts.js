// Building the page. Text reaches it only as text nodes, and pictures only as images.

export const byId = (id) => document.getElementById(id);

export function make(tag, attributes = {}, ...children) {
  const isDrawn = ["svg", "path", "text", "circle"].includes(tag);
  const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

// Replace a node's children. Lists may be nested, and empty entries are left out.
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function button(label, action, attributes = {}) {
  const node = make("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", action);
  return node;
}

// Give a list new choices, as [value, label], and keep the chosen one if it is still among them.
export function offer(select, choices, chosen = select.value) {
  fill(select, choices.map(([value, label]) => make("option", { value }, label ?? value)));
  if (choices.some(([value]) => value === chosen)) select.value = chosen;
  return select;
}

export const soft = (text) => text && make("span", { class: "soft" }, text);
export const picture = (svg, alt) => svg && make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
export const scrolling = (label, table) => make("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, table);
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]*[ ,;:])/, (first) => first.toUpperCase()) + (/[.?]$/.test(text) ? "" : ".");
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
export const errorLine = (field) => make("p", { id: `${field}-error`, class: "error", role: "alert" });

export function complain(field, message) {
  byId(`${field}-error`).textContent = message;
  if (byId(field)?.matches("input, textarea, select")) byId(field).ariaInvalid = Boolean(message);
}

// A result is "fresh", "stale" once its question has changed, or "gone".
export function mark(result, state) {
  if (state !== "stale") result.hidden = state === "gone";
  result.classList.toggle("stale", state === "stale");
  result.inert = state === "stale";
}

export function onSubmit(form, action) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

// Call `action` when the question of a form's view has changed.
export const onOutdated = (form, action) => byId(form).closest("[data-view]").addEventListener("outdated", action);

export function onDrop(node, action) {
  for (const kind of ["dragover", "dragleave", "drop"]) {
    node.addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      node.classList.toggle("over", kind === "dragover");
      if (kind === "drop") action(event.dataTransfer.files);
    });
  }
}

// Make a place where one file is dropped or chosen. Its input has the identifier `id`.
export function dropZone(id, label, hint, action) {
  const input = make("input", { id, type: "file", class: "unseen", "aria-describedby": `${id}-error` });
  const zone = make("div", { class: "drop" }, input, make("label", { for: id }, label), make("p", { class: "soft" }, hint));
  const take = (files) => files.length === 1 ? action(files[0]) : complain(id, "Give one file at a time.");
  input.addEventListener("change", () => {
    if (input.files.length) take(input.files);
    input.value = ""; // so that the same file can be chosen again once it is corrected
  });
  onDrop(zone, take);
  return [zone, errorLine(id)];
}
