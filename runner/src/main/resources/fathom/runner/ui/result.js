// Shows the result of a job at rest: the page that `--html` writes, in a frame as high as it is.
import { html } from "./dom.js";
import { cluster } from "./feed.js";
import { isAtRest } from "./jobs.js";
import { get } from "./request.js";

/** Which result the section holds. A frame is loaded once, so a reader keeps their place in it. */
let shown = null;

export function showResult(section, job) {
  const wanted = job && isAtRest(job) ? `${job.id} ${job.verdict} ${job.progress.seconds}` : null;
  section.hidden = wanted === null;
  if (wanted === shown || (wanted !== null && cluster.fault)) return;
  shown = wanted;
  section.replaceChildren();
  if (wanted === null) return;
  const onload = ({ target: frame }) => {
    if (frame.contentDocument?.querySelector("main")) fit(frame);
    else showSummary(frame, job);
  };
  section.append(html("iframe", { title: "The result and its traces", src: `jobs/${job.id}/page`, onload }));
}

function fit(frame) {
  const page = frame.contentDocument;
  // The job's page has a heading and a width of its own.
  page.querySelector("h1")?.remove();
  Object.assign(page.querySelector("main").style, { maxWidth: "none", paddingInline: ".25rem" });
  page.body.style.background = "none";
  const resize = () => {
    page.documentElement.style.fontSize = getComputedStyle(document.documentElement).fontSize;
    frame.height = Math.ceil(page.documentElement.getBoundingClientRect().height);
  };
  new frame.contentWindow.ResizeObserver(resize).observe(page.documentElement);
}

/** The page cannot be made of every other version's result, but the text of each is kept. */
async function showSummary(frame, job) {
  try {
    frame.replaceWith(html("pre", await get(`jobs/${job.id}/summary.txt`)));
  } catch {
    // The next answer of the cluster tries again.
    if (frame.isConnected) shown = null;
  }
}
