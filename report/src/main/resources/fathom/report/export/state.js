// A state as tables: a column for each server, values that fold, and a filter.
import { html } from "./dom.js";
import { unquoted } from "./values.js";

/** A value is folded if its text is longer than this, in a server's column or in a whole row. */
const COLUMN_CHARS = 44;
const ROW_CHARS = 90;
const MAX_PARTS = 200;

/** Returns a value's text so that no line ends inside a field's name or its arrow. */
export const unbroken = (text) =>
  text.split(/(\w{1,40} \|->)/).map((part, i) => (i % 2 === 1 ? html("span.whole", part) : part));

export class StateTables {
  filter = "";
  onlyChanged = false;

  /** The labels of the folds that the reader has turned from how they start. */
  toggled = new Set();

  constructor(redraw, follow) {
    this.redraw = redraw;
    this.follow = follow;
  }

  render(table, { groups, steps }, at) {
    const { state } = steps[at];
    this.table = table;
    this.before = steps[at - 1]?.state;
    this.sample = [steps[0], steps[steps.length >> 1], steps.at(-1)].map((step) => step.state);
    const rows = state.flatMap(([name, id]) => this.rows({ keys: [name], label: name }, id, groups));
    const words = this.filter.toLowerCase().split(/[\s,]+/).filter(Boolean);
    const shown = rows.filter(
      (row) =>
        (words.length === 0 || words.some((word) => row.label.toLowerCase().includes(word))) &&
        (!this.onlyChanged || row.cells.some((cell) => this.isChanged(cell))),
    );
    return [
      this.controls(),
      [...groups, undefined].map((group, i) => this.grid(group, shown.filter((row) => row.group === group), i)),
      shown.length === 0 && html("p.faint", "No variable matches."),
    ];
  }

  controls() {
    const set = (name, value) => {
      this[name] = value;
      this.redraw();
    };
    return html("div.controls",
      html("input.filter", {
        type: "search", placeholder: "Filter variables", "aria-label": "Filter variables",
        oninput: (event) => set("filter", event.target.value),
      }),
      html("label",
        html("input", { type: "checkbox", oninput: (event) => set("onlyChanged", event.target.checked) }),
        " Only changed"),
      html("span.faint", "Click a value to follow it."));
  }

  /** Gives a variable one row, or one for each field if it is a record of or for each server. */
  rows(path, id, groups) {
    const cells = this.cells(path, id);
    const group = this.isQueue(path, id) ? undefined : this.groupOf(id, groups);
    if (!group) {
      const hasServers = cells.some((cell) => !this.isQueue(cell.path, cell.id) && this.groupOf(cell.id, groups));
      return this.table.kind(id) === "RECORD" && path.keys.length === 1 && hasServers
        ? cells.flatMap((cell) => this.rows(cell.path, cell.id, groups))
        : [{ label: path.label, path, cells: [{ path, id }] }];
    }
    const fields = cells.map((cell) => this.cells(cell.path, cell.id));
    const names = (list) => list.map((field) => field.key).join();
    const areRecords =
      cells.every((cell) => this.table.kind(cell.id) === "RECORD" && !this.groupOf(cell.id, groups)) &&
      fields.every((list) => names(list) === names(fields[0]));
    return areRecords
      ? fields[0].map(({ key }, i) => ({
          label: `${path.label}.${unquoted(key)}`, group, cells: fields.map((list) => list[i]),
        }))
      : [{ label: path.label, path, group, cells }];
  }

  /** Where servers are numbers, a log may happen to have an entry for each. */
  isQueue(path, id) {
    const length = (other) => this.table.parts(other).length;
    return this.table.kind(id) === "SEQUENCE" &&
      this.sample.some((state) => length(this.table.at(state, path)) !== length(id));
  }

  cells(path, id) {
    return this.table.parts(id).map((part) => ({ ...part, path: this.table.below(path, id, part.key) }));
  }

  groupOf(id, groups) {
    const keys = this.table.kind(id) === "SET" ? [] : this.table.parts(id).map((part) => part.key);
    return groups.find((group) => group.length === keys.length && group.every((key, i) => key === keys[i]));
  }

  isChanged({ path, id }) {
    return Boolean(this.before) && this.table.at(this.before, path) !== id;
  }

  grid(group, rows, turn) {
    const limit = group ? COLUMN_CHARS : ROW_CHARS;
    return rows.length > 0 && html(group ? "table.servers" : "table.variables", { "data-key": turn },
      group && html("tr", html("td"), group.map((server) => html("th", { scope: "col" }, unquoted(server)))),
      rows.map((row) => html("tr", { "data-key": row.label },
        html("th", { scope: "row" }, row.path ? this.link(row.path, row.label) : row.label),
        row.cells.map((cell) => html("td", this.value(cell, limit, !group))))));
  }

  link(path, text, isChanged) {
    return html(isChanged ? "button.value.after" : "button.value",
      { title: `Follow ${path.label}`, onclick: () => this.follow(path) }, unbroken(text));
  }

  value(cell, limit, startsOpen) {
    const { path, id } = cell;
    const text = this.table.text(id);
    if (!this.table.kind(id) || text.length <= limit) return this.link(path, text, this.isChanged(cell));
    const parts = this.cells(path, id);
    const isOpen = startsOpen !== this.toggled.has(path.label);
    const toggle = () => {
      this.toggled.delete(path.label) || this.toggled.add(path.label);
      this.redraw();
    };
    const kind = this.table.kind(id);
    const noun = { SET: "element", SEQUENCE: "item", RECORD: "field", FUNCTION: "key" }[kind];
    const count = `${parts.length} ${noun}${parts.length === 1 ? "" : "s"}`;
    return html("div.fold",
      html(!isOpen && this.isChanged(cell) ? "button.toggle.after" : "button.toggle",
        { "aria-expanded": String(isOpen), onclick: toggle },
        isOpen ? count : `${text.slice(0, limit - 12)} …`),
      isOpen && html("ul",
        parts.slice(0, MAX_PARTS).map((part) => this.part(part, kind, limit)),
        parts.length > MAX_PARTS && html("li.faint", `and ${parts.length - MAX_PARTS} more`)));
  }

  /** An element of a set is shown whole, since it has no path through which to follow its parts. */
  part(part, kind, limit) {
    if (kind === "SET") return html("li", this.link(part.path, part.key, this.isChanged(part)));
    const key = kind === "RECORD" ? unquoted(part.key) : part.key;
    return html("li", html(key.length <= 20 ? "span.key.short" : "span.key", unbroken(key), kind === "FUNCTION" ? " :> " : ": "), this.value(part, limit, false));
  }
}
