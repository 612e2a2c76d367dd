// The controls of a long job: the button that starts it, its progress, and a way to cancel it.

import { button, byId, errorLine, fill, make, onOutdated } from "./parts.js";
import { Channel } from "./server.js";

let running = 0;

export class JobControls {
  #start;
  #bar = make("progress", { "aria-label": "Progress" });
  #stage = make("span", { class: "soft" });
  #note = make("span", { class: "soft", role: "status" });
  #progress = make("span", { class: "progress", hidden: "" }, button("Cancel", () => this.cancel()), this.#bar, this.#stage);

  // Errors are shown on the line `${id}-error`.
  constructor(id) {
    this.#start = make("button", { class: "main" }, byId(id).dataset.button);
    fill(byId(id), make("div", { class: "actions" }, this.#start, this.#progress, this.#note), errorLine(id));
    this.channel = new Channel(this.#bar, id);
  }

  cancel(note = "Cancelled.") {
    if (this.#progress.hidden) return;
    this.channel.cancel();
    this.#note.textContent = note;
  }

  stopWhenOutdated(form) {
    onOutdated(form, () => this.cancel("Stopped, since the question has changed."));
  }

  // Return the job's result, or null if it failed or was cancelled.
  async run(route, options, files) {
    const began = Date.now();
    const watch = ({ stage, done, total }) => {
      if (total > 1) this.#bar.value = done / total;
      else this.#bar.removeAttribute("value");
      this.#stage.textContent = `${stage}${total > 1 ? `, ${Math.floor((100 * done) / total)}%` : ""} · ${Math.round((Date.now() - began) / 1000)} s`;
    };
    watch({ stage: "Sending" });
    this.#note.textContent = "";
    this.#show(true);
    try {
      return await this.channel.job(route, options, files, watch);
    } finally {
      this.#show(false);
    }
  }

  #show(isRunning) {
    running += isRunning ? 1 : -1;
    this.#start.disabled = isRunning;
    this.#progress.hidden = !isRunning;
  }
}

export const downloadLink = ({ name, address }, label) => make("a", { href: address, download: name }, label);
export const messages = (given) => given.map(({ text, is_warning }) => make("li", { class: is_warning ? "warned" : "" }, text));

// Leaving the page would cancel the job.
addEventListener("beforeunload", (event) => running && event.preventDefault());
