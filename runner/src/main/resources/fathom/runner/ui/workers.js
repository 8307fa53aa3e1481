// The workers, each in the colour of the job that has it.
import { gauge } from "./charts.js";
import { html } from "./dom.js";
import { cluster } from "./feed.js";
import { brief, bytes, counted } from "./format.js";
import { isActive, link, nameOf } from "./jobs.js";

const HUES = 6;

/** More workers than this get small tiles, so that all of them stay in sight. */
const MAX_ROOMY = 12;

const hues = new Map();

/** The class that colours a job. It keeps its colour while it runs, and shares it only if it must. */
export function hueOf(job) {
  if (!job || !isActive(job)) return "hue-0";
  if (!hues.has(job.id)) {
    const running = new Set(cluster.jobs.filter(isActive).map((it) => it.id));
    const uses = new Array(HUES).fill(0);
    for (const [id, hue] of hues) {
      if (running.has(id)) uses[hue]++;
      else hues.delete(id);
    }
    hues.set(job.id, uses.indexOf(Math.min(...uses)));
  }
  return `hue-${hues.get(job.id)}`;
}

export const isBusy = (worker) => Boolean(worker.job ?? worker.side?.job);

/** A job lists the workers that last held its shards, of which some may have gone since. */
export function workersOf(job) {
  const present = new Set(cluster.workers.flatMap((worker) => [worker.name, worker.side?.name]));
  return job.progress.workers.filter((worker) => present.has(worker.name));
}

const jobOf = (worker) => worker?.job && cluster.jobs.find((job) => job.id === worker.job);

const paceOf = (worker) => (worker.load?.generatedPerSecond ?? 0) / Math.max(1, worker.threads);

export function workerTiles() {
  const { workers } = cluster;
  if (workers.length === 0) {
    return html("p.card.empty", "None has joined. Start one with ", html("code", "fathom worker"), ".");
  }
  return html(workers.length > MAX_ROOMY ? "ul.tiles.crowded" : "ul.tiles", workers.map(tile));
}

/** The bar holds a worker against the fastest of its job, thread for thread, so a slow one shows. */
function tile(worker) {
  const { name, threads, load } = worker;
  const [host, ...suffix] = name.split(/(?=#)/);
  const [job, sideJob] = [jobOf(worker), jobOf(worker.side)];
  const fastest = Math.max(...cluster.workers.filter((it) => it.job === worker.job).map(paceOf));
  const pace = fastest > 0 ? paceOf(worker) / fastest : 0;
  const rate = load && `${brief(load.generatedPerSecond)}/s`;
  const room = load && `${bytes(load.memoryBytes)} · ${bytes(load.diskBytes)} disk`;
  const title = [name, counted(threads, "thread"), job ? nameOf(job) : "idle", rate, room].filter(Boolean).join("\n");
  return html(`li.card.tile.${hueOf(job)}`, { "data-key": name, title },
    html("p.host", host, html("span.more-detail.faint", suffix)),
    gauge(job ? `${Math.round(100 * pace)}% of its job's fastest worker` : "idle", pace, job ? 1 : 0),
    html("p.more-detail", job ? link(job) : "idle"),
    sideJob && html(`p.more-detail.${hueOf(sideJob)}`, "and ", link(sideJob)),
    html("p.more-detail.faint", counted(threads, "thread"), rate && ` · ${rate}`),
    room && html("p.more-detail.faint", room));
}
