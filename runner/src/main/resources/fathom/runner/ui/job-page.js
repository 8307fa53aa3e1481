// One job: live while it runs, and with its result once it is at rest.
import { estimateGauge, gauge, levelsChart, rateChart } from "./charts.js";
import { controls } from "./controls.js";
import { html } from "./dom.js";
import { ratesOf } from "./feed.js";
import { brief, bytes, clock, count, roughly, sum } from "./format.js";
import {
  badge, counts, details, figures, isActive, isAtRest, nameOf, note, outlook, rateOf, rateUnitOf, submitted, timeLeft,
} from "./jobs.js";
import { hueOf, workersOf } from "./workers.js";

const MAX_CHECKPOINTS = 3;
const MAX_RECOVERIES = 6;

export function jobPage(id, job) {
  const back = html("a.back", { href: "#" }, "← All jobs");
  if (!job) {
    return html("div.page", { "data-key": id }, back,
      html("h1", { tabindex: -1 }, "No such job"),
      html("p.faint", "This cluster has no job ", html("bdi", id), ". It may have been deleted."));
  }
  return html(`div.page.${hueOf(job)}`, { "data-key": id }, back,
    html("header.heading",
      html("div",
        html("div.title", html("h1", { tabindex: -1 }, nameOf(job)), badge(job)),
        details(job, `job ${job.id}`, ["submitted ", submitted(job)])),
      controls(job)),
    note(job),
    (job.progress.depth > 0 || isActive(job)) && html("section.card", { "aria-label": "Progress" }, progress(job)),
    isActive(job) && live(job),
    isAtRest(job) && files(job));
}

function progress(job) {
  const { generated, frontier, seconds, simulation } = job.progress;
  const pairs = counts(job, count);
  if (!simulation) pairs.push(["generated", count(generated)]);
  if (isActive(job) && !simulation) pairs.push(["in the frontier", count(frontier)]);
  if (isActive(job)) pairs.push([rateUnitOf(job), brief(rateOf(job))]);
  pairs.push([job.state === "ended" ? "time taken" : "time so far", clock(seconds)]);
  if (isActive(job) && !simulation) pairs.push(["time left", timeLeft(job) ?? "unknown"]);
  return [
    figures(pairs),
    isActive(job) && html("div.outlook", estimateGauge(job.progress), html("p.faint", outlook(job))),
  ];
}

const panel = (key, title, ...content) => html(`section.card.${key}`, { "data-key": key }, html("h2", title), content);

function live(job) {
  const saved = job.progress.checkpoints.slice(-1);
  const recovered = job.progress.recoveries.slice(-MAX_RECOVERIES);
  const markers = [
    ...recovered.map(({ depth }) => ({ kind: "recovery", depth })),
    ...saved.map(({ depth }) => ({ kind: "checkpoint", depth })),
  ];
  const legend = html("p.legend",
    saved.length > 0 && html("span.checkpoint", "last checkpoint"),
    recovered.length > 0 && html("span.recovery", "recovery"));
  return html("div.panels",
    !job.progress.simulation && panel("levels", "New states at each depth", legend, levelsChart(job.progress, markers)),
    panel("rate", job.progress.simulation ? "Steps a second" : "States generated a second",
      rateChart(ratesOf(job), rateUnitOf(job))),
    panel("shares", "Its workers", shares(job)),
    html("div.events",
      panel("checkpoints", "Checkpoints", checkpoints(job)),
      panel("recoveries", "Recoveries", recoveries(job))));
}

/** A worker's share is of the states or, in a simulation, of the rate. */
function shares(job) {
  const workers = workersOf(job);
  if (workers.length === 0) return html("p.faint", "It has none now.");
  const part = (worker) => (job.progress.simulation ? worker.generatedPerSecond : worker.distinct);
  const whole = Math.max(1, sum(job.progress.workers, part));
  const row = (worker) => {
    const share = `${((100 * part(worker)) / whole).toFixed(1)}%`;
    return html("tr", { "data-key": worker.name },
      html("td.host", worker.name),
      html("td.wide", gauge(share, part(worker) / whole)),
      [share, brief(worker.generatedPerSecond), bytes(worker.memoryBytes)].map((text) => html("td.figure", text)),
      html("td.figure.wide", bytes(worker.diskBytes)));
  };
  return html("table",
    html("thead", html("tr",
      html("th", "Worker"), html("td.wide"),
      ["Share", "Generated/s", "Peak memory"].map((text) => html("th.figure", text)),
      html("th.figure.wide", "Disk"))),
    html("tbody", workers.map(row)));
}

function checkpoints({ progress: { checkpoints: all, simulation } }) {
  if (all.length === 0) return html("p.faint", "None yet, so a fault would start it again.");
  const entry = ({ depth, secondsAgo }) => [
    html("span", simulation ? "Saved" : `At depth ${count(depth)}`),
    html("span.faint", secondsAgo === undefined ? "before this start" : `${roughly(secondsAgo)} ago`),
  ];
  return html("ul.log", all.slice(-MAX_CHECKPOINTS).reverse().map((it) => html("li", entry(it))));
}

function recoveries({ progress: { recoveries: all, simulation } }) {
  if (all.length === 0) return html("p.faint", "None.");
  const origin = (depth) => (depth === 0 ? "from the start" : `from depth ${count(depth)}`);
  const entry = ({ depth, cause }) => html("li", html("span", cause), !simulation && html("span.faint", origin(depth)));
  return html("ul.log",
    all.slice(-MAX_RECOVERIES).reverse().map(entry),
    all.length > MAX_RECOVERIES && html("li.faint", `and ${count(all.length - MAX_RECOVERIES)} before these`));
}

function files(job) {
  const file = (name, text, download) => html("a", { href: `jobs/${job.id}/${name}`, download }, text);
  return html("nav.files", { "aria-label": "The result's files" },
    file("page", "Save as a page", `${job.id}.html`),
    file("result.json", "Save as JSON", `${job.id}.json`),
    file("summary.txt", "As text"),
    file("output.txt", "What the spec printed"));
}
