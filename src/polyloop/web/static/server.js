// Asking the server, with the model, the units and the conditions that the user has chosen.

import { byId, complain, sentence } from "./parts.js";

const MAX_BYTES = 50e6;

// What `/api/models` says of the chosen model, and the `query` by which it was chosen.
export const served = { properties: {}, solubility: {}, conditions: {}, query: "" };

export class Refusal extends Error {
  constructor({ detail, field }) {
    super(sentence(detail));
    this.field = field;
  }
}

// Send a request and return its response. Any failure but an abort becomes a `Refusal`.
export async function request(route, options = {}, query = served.query) {
  const response = await fetch(`/api/${route}?${query}`, options).catch(unanswered);
  if (response.ok) return response;
  throw new Refusal(await response.json().catch(() => ({ detail: `The server failed, with the status ${response.status}.` })));
}

function unanswered(error) {
  throw error.name === "AbortError" ? error : new Refusal({ detail: "The server does not answer. Is polyloop serve still running?" });
}

export const asJson = (body, method = "POST") => ({ method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const chooseModel = (id) => dispatchEvent(new CustomEvent("choose", { detail: id }));

export const conditionInputs = () => [...byId("conditions").querySelectorAll("input, select")];

export function conditions(names = Object.keys(served.conditions)) {
  const inputs = conditionInputs().filter((input) => names.includes(input.name));
  return Object.fromEntries(inputs.map((input) => [input.name, input.value]));
}

// A line of questions, of which only the newest is answered. A refusal is shown beside the field that the
// server blames, if that is one of `fields`, or else beside the first of them.
export class Channel {
  #controller = new AbortController();

  constructor(busy, ...fields) {
    Object.assign(this, { busy, fields });
  }

  cancel() {
    this.#controller.abort();
    this.busy.ariaBusy = false;
  }

  // Return what `work` makes of an abort signal, or null if it failed or was cancelled.
  async run(work) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    for (const field of this.fields) complain(field, "");
    this.busy.ariaBusy = true;
    try {
      const result = await work(signal);
      return signal.aborted ? null : result;
    } catch (error) {
      if (signal.aborted) return null;
      if (!(error instanceof Refusal)) throw error;
      complain(this.fields.includes(error.field) ? error.field : this.fields[0], error.message);
      return null;
    } finally {
      if (!signal.aborted) this.busy.ariaBusy = false;
    }
  }

  ask(route, question) {
    return this.run(async (signal) => (await request(route, { ...asJson(question), signal })).json().catch(unanswered));
  }

  // Run a job on some files, by field, and return its result. `watch` is told how far it is.
  job(route, options, files, watch = () => {}) {
    return this.run(async (signal) => {
      const body = new FormData();
      body.append("options", JSON.stringify(options));
      for (const [field, given] of Object.entries(files)) {
        for (const file of [given ?? []].flat()) body.append(field, await copyOf(file), file.name);
      }
      const response = await request(`jobs/${route}`, { method: "POST", body, signal });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = ""; ;) {
        const { value, done } = await reader.read().catch(unanswered);
        if (done) unanswered(new Error());
        const parts = (rest + value).split("\n");
        rest = parts.pop();
        for (const { progress, result, error } of parts.map((part) => JSON.parse(part))) {
          if (error) throw new Refusal(error);
          if (result) return result;
          watch(progress);
        }
      }
    });
  }
}

// A browser cannot read a file that was saved again since it was chosen.
async function copyOf(file) {
  if (file.size > MAX_BYTES) throw new Refusal({ detail: `${file.name} is over 50 MB; the commands take any size.` });
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Refusal({ detail: `${file.name} has changed or cannot be read. Drop or choose it again.` });
  }
}
