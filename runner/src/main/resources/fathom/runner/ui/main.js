// Draws the page that the address names, anew each time that the cluster has been asked.
import { html, patch } from "./dom.js";
import { controlFault, forgetControlFault } from "./controls.js";
import { cluster, follow } from "./feed.js";
import { count, timeOfDay } from "./format.js";
import { jobPage } from "./job-page.js";
import { isActive, nameOf, wordOf } from "./jobs.js";
import { overview } from "./overview.js";
import { showResult } from "./result.js";

const byId = (id) => document.getElementById(id);

const FAULTS = {
  unreachable: {
    badge: "No coordinator",
    headline: "The coordinator does not answer.",
    advice: "Its jobs go on from their checkpoints when it is back. This page keeps trying.",
  },
  refused: {
    badge: "Refused",
    headline: "The cluster has refused this client.",
    advice: "Ask its administrator for credentials, and start fathom ui again with them.",
  },
  stopped: {
    badge: "Stopped",
    headline: "fathom ui has stopped.",
    advice: "The cluster is not affected. Start fathom ui again, and open the address that it prints.",
  },
};

function draw() {
  const id = location.hash.slice(1);
  const job = cluster.jobs.find((it) => it.id === id);
  const fault = FAULTS[cluster.fault?.kind];
  const hadFocus = byId("view").contains(document.activeElement);
  document.title = `${fault?.badge ?? titleOf(job)} · Fathom`;
  document.body.classList.toggle("stale", fault !== undefined);
  patch(byId("cluster"), cluster.url, cluster.user && [" as ", html("bdi", cluster.user.you)]);
  patch(byId("connection"), html(`span.badge.${fault ? "bad" : "good"}`, fault?.badge ?? "Live"));
  patch(byId("alerts"), fault && faultNotice(fault), controlNotice());
  patch(byId("view"), cluster.heardAt && (id === "" ? overview(draw) : jobPage(id, job)));
  showResult(byId("result"), job);
  if (hadFocus && document.activeElement === document.body) focusHeading();
}

/** Where the keyboard and a screen reader go on from, when what had the focus is gone. */
const focusHeading = () => document.querySelector("h1")?.focus({ preventScroll: true });

function titleOf(job) {
  if (job) return `${nameOf(job)}: ${wordOf(job)}`;
  return `${count(cluster.jobs.filter(isActive).length)} running`;
}

function faultNotice({ headline, advice }) {
  const { message } = cluster.fault;
  return html("div.notice.bad",
    html("strong", headline), " ", advice,
    cluster.heardAt && ` What you see is from ${timeOfDay(cluster.heardAt)}.`,
    message && html("div.detail", message));
}

function controlNotice() {
  const fault = controlFault();
  return fault && html("div.notice.bad", { "data-key": "control" },
    html("strong", fault.headline), html("div.detail", fault.message));
}

addEventListener("hashchange", () => {
  forgetControlFault();
  draw();
  scrollTo(0, 0);
  focusHeading();
});
follow(draw);
