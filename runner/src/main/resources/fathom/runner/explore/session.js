// What the explorer knows: the path, the place on it, and the answers about both. The server keeps
// none of it. An answer is asked for again whenever what it was about has changed.
import { post } from "./request.js";

const MAX_BRANCHES = 20;
const sameValues = (a, b) => JSON.stringify(a.values) === JSON.stringify(b.values);
export const sameStep = (a, b) => Boolean(a && b) && JSON.stringify(a) === JSON.stringify(b);

export class Session {
  /** The steps as they were taken. Those that the spec no longer allows stay, in case it is mended. */
  path = [];
  at = -1;
  branches = [];
  expressions = [];

  /** The actions and rules that had to be stopped, each with the reason. */
  skipped = new Map();
  stamp = "";

  /** The latest answers. */
  followed;
  steps;
  disabled;
  watches = new Map();
  problem;

  /** The questions that are under way, each with its start. */
  pending = new Set();

  /** Counts the changes to the path and to the spec. */
  version = 0;
  followedVersion;

  constructor(redraw) {
    this.redraw = redraw;
    // A tab keeps its session when it is reloaded.
    Object.assign(this, JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}"));
  }

  /** The steps up to the current state, as they are under the spec of now. */
  get here() {
    return this.followed?.keys.slice(0, this.at + 1) ?? [];
  }

  get isBehind() {
    return this.isSyncing && this.steps?.about !== this.aboutHere();
  }

  /** Returns the first step that gives other values than it did, or -1. */
  get firstChanged() {
    const isChanged = (key, i) => {
      const { values } = this.followed.path[i];
      return Object.entries(key.values).some(([name, value]) => (values[name] ?? value) !== value);
    };
    return this.followed?.keys.findIndex(isChanged) ?? -1;
  }

  goTo(at) {
    this.at = at;
    this.sync();
  }

  /** Goes on from some steps with others. What lay beyond them becomes a branch. */
  extend(from, steps) {
    const path = [...from, ...steps];
    const isKnown = path.every((step, i) => sameStep(step, this.followed.keys[i]));
    if (isKnown) this.goTo(path.length - 1);
    else this.replace(path, path.length - 1);
  }

  replace(path, at) {
    const starts = (short, long) => short.every((step, i) => long[i] && sameValues(step, long[i]));
    this.branches = [this.path, ...this.branches].filter((branch) => !starts(branch, path));
    this.branches = this.branches.filter((a, i, all) => all.findIndex((b) => starts(a, b)) === i).slice(0, MAX_BRANCHES);
    this.path = path;
    this.version++;
    this.goTo(at);
  }

  /** Returns where a branch leaves the path. */
  forkOf(branch) {
    const index = branch.findIndex((step, i) => !this.path[i] || !sameValues(step, this.path[i]));
    return index < 0 ? branch.length - 1 : index;
  }

  watch(expressions) {
    this.expressions = [...new Set(expressions)];
    this.sync();
  }

  /** Takes the stamp of the files. A slow question about an older spec is given up. */
  noteFiles(stamp) {
    const [oldest] = this.pending;
    const isOutdated = oldest && oldest.stamp !== stamp && !oldest.isStopped;
    if (isOutdated && Date.now() - oldest.start > 3000) this.stop();
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.retry();
  }

  /** Asks everything again, with nothing left out. */
  retry() {
    this.skipped.clear();
    for (const [text, watch] of this.watches) if (watch.isStopped) this.watches.delete(text);
    this.version++;
    this.sync();
  }

  stop() {
    // A second click would stop the question after this one.
    const [oldest] = this.pending;
    if (oldest) oldest.isStopped = true;
    this.redraw();
    post("stop").catch(() => {});
  }

  /** Returns the reply, which has an `answer` or an `error`. */
  async ask(kind, path, text = "") {
    const question = { kind, stamp: this.stamp, start: Date.now() };
    this.pending.add(question);
    try {
      const reply = await post("ask", { kind, path, text, skipped: [...this.skipped.keys()] });
      if (reply.stoppedIn === undefined) this.problem = reply.problem;
      return reply;
    } catch (error) {
      return { error: error.message };
    } finally {
      this.pending.delete(question);
    }
  }

  aboutHere() {
    return JSON.stringify([this.version, this.at, this.skipped.size]);
  }

  /** Brings the answers up to date, one at a time, and the most needed first. */
  async sync() {
    const wasSyncing = this.isSyncing;
    this.isSyncing = true;
    this.redraw();
    if (wasSyncing) return;
    try {
      for (let task = this.nextTask(); task; task = this.nextTask()) {
        await task();
        this.redraw();
      }
    } finally {
      this.isSyncing = false;
      this.save();
      this.redraw();
    }
  }

  nextTask() {
    if (this.followedVersion !== this.version) return () => this.fetchTrace();
    if (this.failure || !this.followed) return undefined;
    if (this.steps?.about !== this.aboutHere()) return () => this.fetchSteps();
    const stale = this.expressions.find((text) => {
      const watch = this.watches.get(text);
      return !watch || (watch.version !== this.version && !watch.isStopped);
    });
    if (stale !== undefined) return () => this.fetchWatch(stale);
    const canExplain = this.at >= 0 && this.steps.answer;
    return canExplain && this.disabled?.about !== this.aboutHere() ? () => this.fetchDisabled() : undefined;
  }

  async fetchTrace() {
    const { version, path } = this;
    const reply = await this.ask("TRACE", path);
    if (version !== this.version) return;
    this.followedVersion = version;
    if (this.skip(reply)) return void this.version++;
    this.failure = reply.answer ? undefined : (reply.error ?? "There is nothing to show until the spec can be read.");
    if (!reply.answer) return;
    this.followed = { ...reply.answer, path };
    this.at = Math.min(Math.max(this.at, 0), this.followed.keys.length - 1);
  }

  async fetchSteps() {
    const [about, from] = [this.aboutHere(), this.here];
    const reply = await this.ask("STEPS", from);
    if (about !== this.aboutHere() || this.skip(reply)) return;
    this.steps = { ...reply, about, from };
    const options = reply.answer?.options ?? [];
    if (this.path.length === 0 && options.length === 1) this.replace([options[0].key], 0);
  }

  async fetchDisabled() {
    const about = this.aboutHere();
    const reply = await this.ask("DISABLED", this.here);
    if (about === this.aboutHere()) this.disabled = { ...reply, about };
  }

  async fetchWatch(text) {
    const { version } = this;
    const reply = await this.ask("WATCH", this.followed.keys, text);
    const isStopped = reply.stoppedIn !== undefined && version === this.version;
    this.watches.set(text, { ...reply, version, isStopped });
  }

  /** Leaves out from now on what a question was stopped in, and returns whether that is news. */
  skip({ stoppedIn, error }) {
    if (!stoppedIn || this.skipped.has(stoppedIn)) return false;
    this.skipped.set(stoppedIn, error);
    return true;
  }

  save() {
    const { path, at, branches, expressions } = this;
    try {
      sessionStorage.setItem(location.pathname, JSON.stringify({ path, at, branches, expressions }));
    } catch {
      // A path that is too long for the browser's storage is only lost when the tab is reloaded.
    }
  }
}
