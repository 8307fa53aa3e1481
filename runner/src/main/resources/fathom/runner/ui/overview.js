// The first page: what runs, what waits, what has ended, and the workers.
import { estimateGauge, levelsChart, rateChart } from "./charts.js";
import { html } from "./dom.js";
import { cluster, ratesOf } from "./feed.js";
import { brief, clock, count, counted, sum } from "./format.js";
import {
  badge, counts, details, figures, isActive, isAtRest, link, note, outlook, rateOf, rateUnitOf, submitted, timeLeft, wordOf,
} from "./jobs.js";
import { hueOf, isBusy, workerTiles, workersOf } from "./workers.js";

const FIRST_ROWS = 6;
const MORE_ROWS = 50;

/** How many rows of each list are shown, and what the reader has typed to find a job. */
const rows = { queue: FIRST_ROWS, results: FIRST_ROWS };
let search = "";

export function overview(redraw) {
  const running = cluster.jobs.filter(isActive);
  const queued = cluster.jobs.filter((job) => job.state === "queued");
  queued.sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
  return html("div.page", { "data-key": "overview" },
    html("h1.unseen", { tabindex: -1 }, "The cluster"),
    html("section.totals", { "aria-label": "Totals" }, totals(running, queued)),
    html("div.columns",
      html("div.column",
        html("section.running", heading("Running"),
          running.length > 0 ? html("div.jobs", running.map(runningJob)) : idle(queued)),
        results(redraw)),
      html("div.column",
        html("section.workers", heading("Workers"), workerTiles()),
        html("section.queue", heading("Queue"),
          html("div.card", list("queue", queued, queuedJob, "No job waits.", redraw))))));
}

const heading = (title, ...more) => html("header.heading", html("h2", title), more);

function totals(running, queued) {
  const { workers } = cluster;
  return figures([
    ["running", count(running.length)],
    ["in the queue", count(queued.length)],
    ["workers busy", `${count(workers.filter(isBusy).length)} of ${count(workers.length)}`],
    ["threads", count(sum(workers, (worker) => worker.threads))],
    ["states a second", brief(sum(running, rateOf))],
  ]);
}

const idle = (queued) =>
  html("p.card.empty", "No job is running. ",
    queued.length === 0 && ["Send one with ", html("code", "fathom submit Spec.tla"), "."]);

function runningJob(job) {
  const { simulation, seconds, recoveries } = job.progress;
  const pairs = [...counts(job, brief), [rateUnitOf(job), brief(rateOf(job))], ["time so far", clock(seconds)]];
  const recovered = recoveries.length > 0 && counted(recoveries.length, "recovery", "recoveries");
  const left = timeLeft(job);
  return html(`article.card.job.${hueOf(job)}`, { "data-key": job.id },
    html("div.title", html("h3", link(job)), job.state !== "running" && badge(job)),
    details(job, counted(workersOf(job).length, "worker"), recovered),
    note(job),
    figures(pairs),
    simulation ? rateChart(ratesOf(job), rateUnitOf(job)) : levelsChart(job.progress),
    html("div.outlook",
      estimateGauge(job.progress), html("p.faint", outlook(job)), left && html("strong", `${left} left`)));
}

const queuedJob = (job, index) => [
  html("span.place", count(index + 1)),
  html("div.about", link(job), details(job, submitted(job)), job.note && html("p.faint", job.note)),
];

/** Paused jobs come first, since they wait for someone, and then the newest. */
function results(redraw) {
  const words = search.toLowerCase().split(/\s+/);
  const matches = (job) => {
    const text = [job.id, job.label, job.owner, job.spec, job.config, job.constants, wordOf(job)].join(" ");
    return words.every((word) => text.toLowerCase().includes(word));
  };
  const jobs = cluster.jobs.filter((job) => isAtRest(job) && matches(job)).reverse();
  jobs.sort((a, b) => (b.state === "paused") - (a.state === "paused"));
  const oninput = ({ target }) => {
    search = target.value;
    redraw();
  };
  const field = html("input", { type: "search", value: search, placeholder: "Find", "aria-label": "Find a result", oninput });
  return html("section.results", heading("Results", field),
    html("div.card", list("results", jobs, restingJob, search ? "No result matches." : "No job has ended yet.", redraw)));
}

function restingJob(job) {
  const { simulation, distinct, seconds } = job.progress;
  return [
    html("span.outcome", badge(job)),
    html("div.about", link(job), details(job), job.note && html("p.faint", job.note)),
    html("div.cost.figure",
      html("span", simulation ? counted(simulation.behaviours, "behaviour") : counted(distinct, "state")),
      html("p.details", html("span", clock(seconds)), html("span", "submitted ", submitted(job)))),
  ];
}

function list(name, jobs, row, ifEmpty, redraw) {
  if (jobs.length === 0) return html("p.empty", ifEmpty);
  const onclick = () => {
    rows[name] += MORE_ROWS;
    redraw();
  };
  const hidden = jobs.length - rows[name];
  return [
    html("ul.rows", jobs.slice(0, rows[name]).map((job, index) => html("li", { "data-key": job.id }, row(job, index)))),
    hidden > 0 && html("button.more", { onclick }, `${count(hidden)} more`),
  ];
}
