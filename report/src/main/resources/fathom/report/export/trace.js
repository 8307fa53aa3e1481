// Shows a trace, one step at a time. The result page and the explorer both use it.
import { html, patch } from "./dom.js";
import { ROW, laneNames, sequenceDiagram } from "./sequence.js";
import { StateTables, unbroken } from "./state.js";
import { ValueTable } from "./values.js";

/** A longer trace is listed in stretches of so many steps. */
const STRETCH = 500;
const MAX_MARKS = 200;

/** Lists what a step has chosen and changed. */
export const effectOf = ({ choices, changes }) => [
  choices.map((choice) => html("code.choice", html("i", "with "), unbroken(choice))),
  changes.length === 0 && html("span.faint", "Nothing changes."),
  changes.map(({ path, kind, before, after }) => html("code.change",
    unbroken(path),
    html("i", { GAINS: " gains ", LOSES: " loses " }[kind] ?? (before ? ": " : " = ")),
    before && html("span.before", unbroken(before)),
    kind === "SET" && before && html("i", " → "),
    kind !== "LOSES" && html("span.after", unbroken(after || "(gone)")))),
];

export class TraceViewer {
  at = 0;
  followed = [];

  /** More rows to show beside the followed values: each has a `label`, `texts` and `remove`. */
  watches = [];

  /** `onmove` is told each step that the reader goes to. */
  constructor(root, onmove = () => {}) {
    this.root = root;
    this.onmove = onmove;
    this.tables = new StateTables(() => this.draw(), (path) => this.follow(path));
  }

  show(trace, at) {
    if (trace !== this.trace) this.table = new ValueTable(trace.values);
    const hasMoved = trace !== this.trace || at !== this.at;
    this.trace = trace;
    this.at = at;
    this.draw();
    const box = this.root.querySelector(".scroller");
    if (hasMoved && box) box.scrollTop = ROW * ((at % STRETCH) + 2) - box.clientHeight / 2;
  }

  goTo(at) {
    if (at < 0 || at >= this.trace.steps.length) return;
    this.show(this.trace, at);
    this.onmove(at);
  }

  /** Lets the arrow keys step, unless a field has the focus. */
  press(event) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isPlain = !(event.altKey || event.metaKey || event.ctrlKey || event.target.matches("input"));
    if (move && isPlain && this.trace) {
      event.preventDefault();
      this.goTo(this.at + move);
    }
  }

  follow(path) {
    const others = this.followed.filter((it) => it.label !== path.label);
    this.followed = others.length < this.followed.length ? others : [...others, path];
    this.draw();
  }

  draw() {
    patch(this.root, this.trace.steps[this.at] && [this.list(), this.detail()]);
  }

  list() {
    const { steps, lanes } = this.trace;
    const first = this.at - (this.at % STRETCH);
    const end = Math.min(steps.length, first + STRETCH);
    const go = (kind, text, to) => html(`button.${kind}`,
      { "aria-disabled": String(to === this.at || !steps[to]), onclick: () => this.goTo(to) }, text);
    return html("nav", { "aria-label": "Steps" },
      html("div.controls",
        go("first", "First", 0), go("back", "Previous", this.at - 1),
        go("next", "Next", this.at + 1), go("last", "Last", steps.length - 1),
        steps.length > STRETCH && [go("earlier", `−${STRETCH}`, this.at - STRETCH), go("later", `+${STRETCH}`, this.at + STRETCH)]),
      html("div.scroller",
        lanes.length > 0 && html("div.heads", laneNames(this.trace)),
        html("div.rows",
          html("ol", steps.slice(first, end).map(({ effect }, i) => html("li",
            html("button",
              { "aria-current": String(first + i === this.at), title: effect.brief, onclick: () => this.goTo(first + i) },
              html("span.number", String(first + i + 1)), effect.brief)))),
          lanes.length > 0 && sequenceDiagram(this.trace, first, end, this.at))));
  }

  detail() {
    const { effect, place, comment, note } = this.trace.steps[this.at];
    const series = [...this.watches, ...this.followed.map((path) => this.series(path))];
    return html("article",
      html("h3", `${this.at + 1}. ${effect.title} `, html("span.place", place)),
      note && html("p.note", note),
      comment && html("p.comment", comment),
      this.at > 0 && html("div.effect", effectOf(effect)),
      series.length > 0 && html("table.followed", series.map((it) => this.timeline(it))),
      this.tables.render(this.table, this.trace, this.at));
  }

  series(path) {
    const texts = this.trace.steps.map(({ state }) => {
      const id = this.table.at(state, path);
      if (path.isElement) return id === undefined ? "FALSE" : "TRUE";
      return id === undefined ? "(none)" : this.table.text(id);
    });
    return { label: path.label, texts, remove: () => this.follow(path) };
  }

  /** Shows each step at which a value changes, and marks the one that is in force. */
  timeline({ label, texts, remove, note }) {
    const changes = [...texts.keys()].filter((i) => texts[i] !== texts[i - 1]);
    const current = changes.findLastIndex((i) => i <= this.at);
    const start = Math.max(0, current - MAX_MARKS / 2);
    return html("tr", { "data-key": label },
      html("th", html("button.remove", { "aria-label": `Stop following ${label}`, onclick: remove }, "×"), label),
      html("td", note && html("span.faint", note), changes.slice(start, start + MAX_MARKS).map((i) =>
        html("button.mark",
          { "aria-current": String(i === changes[current]), title: this.trace.steps[i]?.effect.brief, onclick: () => this.goTo(i) },
          html("span.number", String(i + 1)), texts[i]))));
  }
}
