// The explorer's page: it draws the session, and turns what the reader does into changes to it.
import { ActionList, reasons } from "./actions.js";
import { html, patch } from "./dom.js";
import { get, post } from "./request.js";
import { Session } from "./session.js";
import { TraceViewer } from "./trace.js";

const POLL_MILLIS = 500;
const DOING = {
  TRACE: "Loading the spec", STEPS: "Taking steps", DISABLED: "Explaining the disabled actions",
  WATCH: "Evaluating an expression", SEARCH: "Searching", EXPORT: "Exporting",
};

const element = (id) => document.getElementById(id);
const session = new Session(draw);
const viewer = new TraceViewer(element("trace"), (at) => session.goTo(at));
const actions = new ActionList(session, draw);

/** What came of the reader's last request, until the path next changes. */
let outcome;
let isCutOff = false;

function say(tone, text) {
  outcome = { tone, text, version: session.version };
  draw();
}

function draw() {
  const { followed, expressions, watches } = session;
  viewer.watches = expressions.map((label) => ({
    label,
    texts: watches.get(label)?.answer ?? [],
    note: watches.has(label) ? watches.get(label).error : "…",
    remove: () => session.watch(expressions.filter((other) => other !== label)),
  }));
  if (followed) viewer.show(followed.trace, Math.min(session.at, followed.keys.length - 1));
  element("steps").setAttribute("aria-busy", String(Boolean(session.isBehind)));
  patch(element("steps"), actions.render());
  patch(element("alerts"), alerts());
  patch(element("branches"), branches());
  drawBusy();
}

function drawBusy() {
  const slow = [...session.pending].find(({ start }) => Date.now() - start > 700);
  patch(element("busy"), slow && [
    html("span.badge.busy", `${DOING[slow.kind]} …`),
    !slow.isStopped && html("button.danger", { onclick: () => session.stop() }, "Stop"),
  ]);
}

function alerts() {
  const { problem, failure, followed, skipped, firstChanged } = session;
  const notice = (tone, ...content) => html(`div.notice.${tone}`, content);
  const retry = () => html("button", { onclick: () => session.retry() }, "Try again");
  const lost = followed?.path[followed.keys.length];
  const rules = session.steps?.answer;
  return [
    isCutOff && notice("bad", "Fathom no longer answers at this address."),
    problem && notice("bad", html("pre", problem), !failure && "This is the last version that could be read."),
    !problem && failure && notice("bad", failure, " ", retry()),
    skipped.size > 0 && notice("care", [...skipped].map(([name, why]) => `${name} is left out. ${why} `), retry()),
    firstChanged >= 0 && notice("care", `From step ${firstChanged + 1} on, the same actions now give other values.`),
    lost && notice("care", followed.keys.length === 0
      ? "The path does not start in an initial state of this spec."
      : [`Step ${followed.keys.length + 1}`, lost.call && `, ${lost.call},`, " is no longer possible, so the path ends before it."]),
    outcome?.version === session.version && notice(outcome.tone, html("pre", outcome.text)),
    rules?.broken.map(({ title, lines }) => notice("bad", html("b", title), reasons(lines))),
    rules?.errors.map((error) => notice("bad", html("pre", error))),
    rules?.excludedBy.length > 0 && notice("care", `A check does not get here, because of ${rules.excludedBy.join(", ")}.`),
  ];
}

function branches() {
  return session.branches.length > 0 && [
    html("h2", "Other branches"),
    session.branches.map((branch) => {
      const fork = session.forkOf(branch);
      const calls = branch.slice(fork, fork + 3).map((step) => step.call.slice(0, 60)).join(", ");
      return html("button", { onclick: () => session.replace(branch, branch.length - 1) },
        `From step ${fork + 1}: ${calls}${branch.length > fork + 3 ? `, … up to step ${branch.length}` : ""}`);
    }),
  ];
}

async function search(goal) {
  const from = session.here;
  const { answer, error } = await session.ask("SEARCH", from, goal);
  if (answer?.keys.length > 0) session.extend(from, answer.keys);
  say(answer ? "busy" : "bad", `${goal}\n${answer?.message ?? error ?? "The spec cannot be read."}`);
}

async function download(format) {
  const { answer, error } = await session.ask("EXPORT", session.followed?.keys ?? [], format);
  if (answer === undefined) return say("bad", error ?? "The spec cannot be read.");
  const href = URL.createObjectURL(new Blob([answer]));
  html("a", { href, download: `${element("spec").textContent.replace(/\.tla$/, "")}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function open({ path, loop }) {
  session.replace(path, path.length - 1);
  if (loop !== undefined) say("busy", `After its last state, the saved trace goes back to state ${loop + 1}.`);
}

element("expression").onsubmit = (event) => {
  event.preventDefault();
  const text = event.target.elements.text.value.trim();
  if (text && event.submitter?.name === "search") search(text);
  else if (text) session.watch([...session.expressions, text]);
};
element("actions").oninput = (event) => {
  actions.filter = event.target.value;
  draw();
};
element("restart").onclick = () => session.replace([], -1);
element("open").onclick = () => element("file").click();
element("file").onchange = async ({ target }) => {
  const [file] = target.files;
  try {
    if (file) open(await post("open", { name: file.name, text: await file.text() }));
  } catch (error) {
    say("bad", error.message);
  }
  target.value = "";
};
for (const button of document.querySelectorAll("[data-format]")) {
  button.onclick = () => download(button.dataset.format);
}
document.addEventListener("keydown", (event) => viewer.press(event));

/** Notices that the spec has been saved, and that a question is slow. */
async function poll() {
  const stamp = await get("stamp").catch(() => undefined);
  const wasCutOff = isCutOff;
  isCutOff = stamp === undefined;
  if (!isCutOff) session.noteFiles(stamp);
  if (!isCutOff && wasCutOff) session.retry();
  if (isCutOff) draw();
  else drawBusy();
  setTimeout(poll, POLL_MILLIS);
}

const start = await get("start");
element("spec").textContent = start.spec;
document.title = `${start.spec}: Fathom`;
session.stamp = await get("stamp");
if (start.trace && session.path.length === 0) open(start.trace);
else session.sync();
poll();
