// The steps from the current state, and the actions that have none.
import { html } from "./dom.js";
import { sameStep } from "./session.js";
import { effectOf } from "./trace.js";

const MAX_CHANGES = 12;

/** Lists why a formula is false. */
export const reasons = (lines) =>
  lines.map(({ depth, text, place }) =>
    html("code.reason", "  ".repeat(depth), text, place && [" ", html("span.place", place)]));

export class ActionList {
  filter = "";
  opened = new Set();

  constructor(session, redraw) {
    this.session = session;
    this.redraw = redraw;
  }

  matches(...texts) {
    const all = texts.flat().join(" ").toLowerCase();
    return this.filter.toLowerCase().split(/\s+/).every((word) => all.includes(word));
  }

  render() {
    const { steps, disabled } = this.session;
    if (!steps?.answer) return steps?.error && html("p.notice.bad", `${steps.error} `,
      html("button", { onclick: () => this.session.retry() }, "Try again"));
    const { options, cutShort, errors } = steps.answer;
    const isInitial = steps.from.length === 0;
    const isStuck = options.length + cutShort.length + errors.length === 0;
    const shown = options.filter(({ effect }) =>
      this.matches(effect.title, effect.choices, effect.changes.map((it) => `${it.path} ${it.after}`)));
    return [
      html("h2", `${isInitial ? "Initial states" : "Enabled"} `, html("span.faint", String(options.length))),
      isStuck && html("p.notice.care", isInitial ? "The spec has no initial state." : "No step is possible."),
      cutShort.filter((name) => !this.session.skipped.has(name)).map((name) =>
        html("p.notice.care", `${name} has more than these. To get to another, find a way to it.`)),
      html("div.enabled", shown.map((option) => this.option(option, steps.from))),
      !isInitial && disabled && [
        html("h2", "Disabled"),
        disabled.error && html("p.notice.care", disabled.error),
        html("div.disabled", { "aria-busy": String(disabled.about !== steps.about) },
          disabled.answer?.map((action) => this.action(action))),
      ],
    ];
  }

  option({ key, effect, breaks, excludedBy }, from) {
    const isNext = sameStep(key, this.session.followed.keys[from.length]);
    const more = effect.changes.length - MAX_CHANGES;
    // Each change gets one line, so the whole text is there to point at.
    const title = effect.changes.map(({ path, before, after }) => `${path}: ${before} → ${after}`).join("\n");
    return html("button.option", { "aria-current": String(isNext), title, onclick: () => this.session.extend(from, [key]) },
      html("b", effect.title),
      breaks.map((rule) => html("span.badge.bad", `violates ${rule}`)),
      excludedBy.map((constraint) => html("span.badge.care", `beyond ${constraint}`)),
      effectOf({ ...effect, changes: effect.changes.slice(0, MAX_CHANGES) }),
      more > 0 && html("code.faint", `and ${more} more changes`));
  }

  action({ name, place, calls, omitted }) {
    const shown = calls.filter((call) => this.matches(call.title));
    if (shown.length === 0 && !this.matches(name)) return false;
    const isOpen = this.opened.has(name);
    const toggle = () => {
      this.opened.delete(name) || this.opened.add(name);
      this.redraw();
    };
    const unreached = "It is not reached: an IF or a CASE takes another arm, or a constant set is empty.";
    const title = shown.length === 1 ? shown[0].title : shown.length > 1 ? `${name} × ${shown.length + omitted}` : name;
    return html("div.action", { "data-key": name },
      html("button", { "aria-expanded": String(isOpen), title: place, onclick: toggle },
        html("b", title),
        !isOpen && html("code.gist", shown[0]?.lines.find((line) => line.place)?.text ?? unreached)),
      isOpen && [
        calls.length === 0 && html("p.faint", unreached),
        shown.map((call) => [shown.length > 1 && html("h3", call.title), reasons(call.lines)]),
        omitted > 0 && html("p.faint", `And ${omitted} more.`),
      ]);
  }
}
