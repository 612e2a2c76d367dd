// Showing the report of a design or of the next experiments, with its downloads.

import { downloadLink, messages } from "./job.js";
import { fill, make, mark } from "./parts.js";

const KINDS = { xlsx: "Excel", csv: "CSV", html: "the report" };

export function showShortlist(holder, { report, downloads, messages: warnings }) {
  // The server has escaped all that went into the report.
  const page = new DOMParser().parseFromString(report.slice(report.indexOf("<header>")), "text/html");
  const said = [...page.querySelectorAll("header p")];
  const others = warnings.filter(({ text }) => !said.some((line) => line.textContent === text));
  const links = Object.entries(KINDS).map(([suffix, label], place) => [place && ", ", downloadLink(downloads.find(({ name }) => name.endsWith(suffix)), label)]);
  fill(holder, make("div", { class: "card" }, make("h2", {}, "Shortlist"), said, others.length && make("ul", {}, messages(others)), make("p", {}, "Download ", links, ".")),
    [...page.querySelector("main").children]);
  mark(holder, "fresh");
  holder.scrollIntoView({ block: "start" });
}
