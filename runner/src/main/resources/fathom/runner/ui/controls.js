// Pause, resume and cancel. The coordinator decides who may, and its refusal is shown as it is.
import { html, patch } from "./dom.js";
import { cluster, refresh } from "./feed.js";
import { nameOf } from "./jobs.js";
import { post } from "./request.js";

let isAsking = false;
let fault = null;

/** Why the last request came to nothing, as `{headline, message}`; null if it did not. */
export const controlFault = () => fault;

export function forgetControlFault() {
  fault = null;
}

export function controls(job) {
  const { you, isAdministrator } = cluster.user;
  if (job.owner.toLowerCase() !== you.toLowerCase() && !isAdministrator) {
    return job.state !== "ended" && html("p.faint", "Only ", html("bdi", job.owner), " or an administrator can change it.");
  }
  const canPause = job.state === "queued" || job.state === "running";
  const canResume = job.state === "paused" || job.verdict === "bounded" || job.verdict === "failed";
  // One button pauses and resumes, and it is never quite disabled, so that it keeps the focus.
  const button = (key, selector, text, onclick) =>
    html(selector, { "data-key": key, "aria-disabled": onclick && !cluster.fault ? null : "true", onclick }, text);
  const resumeText = job.verdict === "bounded" ? "Resume with no bound" : "Resume";
  return html("div.controls",
    canPause && button("run", "button", "Pause", () => ask(job, "pause")),
    job.state === "pausing" && button("run", "button", "Pausing…", null),
    canResume && button("run", "button.primary", resumeText, () => ask(job, "resume")),
    job.state !== "ended" && job.state !== "cancelling" &&
      button("cancel", "button.danger", "Cancel…", () => confirmCancel(job)));
}

async function ask(job, verb) {
  if (isAsking || cluster.fault) return;
  isAsking = true;
  fault = await post(`jobs/${job.id}/${verb}`).then(
    () => null,
    ({ message }) => ({ headline: `Could not ${verb} job ${job.id}.`, message }));
  isAsking = false;
  refresh();
}

function confirmCancel(job) {
  if (cluster.fault) return;
  const dialog = document.getElementById("confirm");
  const cancel = () => {
    dialog.close();
    ask(job, "cancel");
  };
  patch(dialog,
    html("h2", { id: "question" }, "Cancel “", html("bdi", nameOf(job)), "”?"),
    html("p", "Its checkpoints are deleted, and it cannot be resumed. To keep its work, pause it."),
    html("div.controls",
      html("button", { onclick: () => dialog.close() }, "Keep the job"),
      html("button.danger", { onclick: cancel }, "Cancel the job")));
  dialog.showModal();
}
