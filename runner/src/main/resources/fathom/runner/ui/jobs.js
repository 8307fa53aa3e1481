// What the pages say of a job wherever it appears.
import { html } from "./dom.js";
import { ago, brief, count, range, roughly, timeOfDay } from "./format.js";

export const isActive = (job) => ["running", "pausing", "cancelling"].includes(job.state);

export const isAtRest = (job) => job.state === "paused" || job.state === "ended";

export const nameOf = (job) => job.label || job.spec;

/** The verdict of a job that has ended, and the state of any other. */
export const wordOf = (job) => (job.state === "ended" ? job.verdict : job.state);

/** Generated states a second or, in a simulation, steps. */
export const rateOf = ({ progress }) =>
  progress.simulation?.stepsPerSecond ?? progress.generatedPerSecond;

export const rateUnitOf = (job) => (job.progress.simulation ? "steps/s" : "generated/s");

/** Only `ok` is green: the other verdicts with exit code 0 prove less. */
function toneOf(job) {
  if (isActive(job)) return "busy";
  if (job.state !== "ended" || job.verdict === "cancelled") return "plain";
  if (job.verdict === "ok") return "good";
  return job.exitCode === 0 ? "care" : "bad";
}

export const badge = (job) => html(`span.badge.${toneOf(job)}`, wordOf(job));

export const link = (job) => html("a.name", { href: `#${job.id}` }, nameOf(job));

export const submitted = (job) =>
  html("time", { datetime: job.submitted, title: timeOfDay(job.submitted) }, ago(job.submitted));

/** What tells a job from its neighbours in a sweep. Each part is isolated from the others' text. */
export function details(job, ...more) {
  const parts = [
    job.owner,
    job.label ? `${job.spec}, ${job.config}` : job.config,
    ...job.constants,
    job.priority ? `priority ${job.priority}` : null,
    ...more,
  ];
  return html("p.details", parts.filter(Boolean).map((part) => html("bdi", part)));
}

/** A row of large figures, from `[label, value]` pairs. */
export const figures = (pairs) =>
  html("dl.figures", pairs.map(([label, value]) => html("div", html("dt", label), html("dd", value))));

/** How far a job is, in figures that are exact or brief. */
export function counts(job, figure) {
  const { simulation, depth, distinct } = job.progress;
  return simulation
    ? [["behaviours", figure(simulation.behaviours)], ["steps", figure(simulation.steps)]]
    : [["distinct states", figure(distinct)], ["depth", count(depth)]];
}

/** Null while it is not known, as during a check for cycles. */
export function timeLeft({ progress }) {
  const left = progress.cycles ? null : progress.estimate?.secondsLeft;
  return left ? range(left, roughly) : null;
}

/** Where a search is heading or, while it checks for cycles, how that goes. */
export function outlook({ progress: { cycles, estimate, simulation } }) {
  if (simulation) return "Random behaviours, which prove nothing of the others.";
  if (cycles) return `Checking for cycles among ${brief(cycles.states)} states: ${stageOf(cycles)}.`;
  if (estimate) return `Heading for ${range(estimate.distinct, brief)} states.`;
  return "The levels allow no estimate yet.";
}

function stageOf({ stage, property, atCase, cases, suspects, steps }) {
  if (stage === "linking") return "linking the graph";
  const doing = { narrowing: `${brief(suspects)} candidates left`, tracing: "building the lasso" };
  const part = cases > 1 ? ` (case ${atCase} of ${cases})` : "";
  return `${property}${part}, ${doing[stage] ?? "finding candidates"}, ${brief(steps)} edges taken`;
}

/** What a job waits for, or why it is held. */
export const note = (job) => job.note && html("p.notice.care", job.note);
