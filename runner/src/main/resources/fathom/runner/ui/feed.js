// Keeps asking for the cluster's jobs and workers, and remembers how fast each job has been.
import { isActive, rateOf } from "./jobs.js";
import { get } from "./request.js";

const POLL_MILLIS = 1000;
const HIDDEN_POLL_MILLIS = 15_000;
const GIVE_UP_MILLIS = 45_000;

/** The pause is at least so many times as long as the answer took, to spare a busy coordinator. */
const PAUSE_RATIO = 4;
const MAX_PAUSE_MILLIS = 5000;

/** How far back the rates go. Nothing else grows while a page stays open. */
const HISTORY_MILLIS = 10 * 60_000;

/** The last that was heard. A fault has a `kind`, and perhaps a `message`. */
export const cluster = { url: "", user: null, jobs: [], workers: [], heardAt: null, fault: null };

let histories = new Map();
let listener = () => {};
let timer;
let requests = 0;

/** A running job's rates since this page was opened, each as `{time, rate}`. */
export const ratesOf = (job) => histories.get(job.id) ?? [];

export function follow(onChange) {
  listener = onChange;
  document.addEventListener("visibilitychange", refresh);
  refresh();
}

/** Asks now, and goes on asking. Only the latest request counts, so no answer overtakes another. */
export async function refresh() {
  clearTimeout(timer);
  const request = ++requests;
  const start = Date.now();
  const view = await get("cluster", AbortSignal.timeout(GIVE_UP_MILLIS)).catch(() => null);
  if (request !== requests) return;
  const pause = Math.min(MAX_PAUSE_MILLIS, PAUSE_RATIO * (Date.now() - start));
  timer = setTimeout(refresh, Math.max(pause, document.hidden ? HIDDEN_POLL_MILLIS : POLL_MILLIS));
  accept(view);
  listener();
}

function accept(view) {
  if (view === null) {
    cluster.fault = { kind: "stopped" };
  } else if (view.fault) {
    const kind = view.fault.isRefusal ? "refused" : "unreachable";
    Object.assign(cluster, { url: view.url, fault: { kind, message: view.fault.message } });
  } else {
    Object.assign(cluster, view, { heardAt: new Date(), fault: null });
    histories = new Map(view.jobs.filter(isActive).map((job) => [job.id, extendedRates(job)]));
  }
}

function extendedRates(job) {
  const time = Date.now();
  const recent = ratesOf(job).filter((sample) => sample.time > time - HISTORY_MILLIS);
  return [...recent, { time, rate: rateOf(job) }];
}
