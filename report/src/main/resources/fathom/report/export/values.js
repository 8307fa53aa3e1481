// The values of a trace. Each is known by its position in one table, so equal values have one id.

const BRACKETS = {
  SET: ["{", ", ", "}"],
  SEQUENCE: ["<<", ", ", ">>"],
  RECORD: ["[", ", ", "]"],
  FUNCTION: ["(", " @@ ", ")"],
};

export const unquoted = (text) => text.replace(/^"(.+)"$/s, "$1");

export class ValueTable {
  constructor(values) {
    this.values = values;
    this.texts = new Map();
    this.lists = new Map();
  }

  /** Returns undefined for an atom or an empty collection. */
  kind(id) {
    return this.values[id]?.kind;
  }

  text(id) {
    const value = this.values[id];
    if (!value.kind) return value;
    if (!this.texts.has(id)) {
      const [open, comma, close] = BRACKETS[value.kind];
      const label = (key) =>
        ({ RECORD: `${unquoted(key)} |-> `, FUNCTION: `${key} :> ` })[value.kind] ?? "";
      const parts = this.parts(id).map((part) => label(part.key) + this.text(part.id));
      this.texts.set(id, open + parts.join(comma) + close);
    }
    return this.texts.get(id);
  }

  /** Lists the parts of a value, each with the text of its key. An element is its own key. */
  parts(id) {
    if (!this.lists.has(id)) {
      const { keys = [], items = [] } = this.kind(id) ? this.values[id] : {};
      this.lists.set(id, items.map((item, i) => ({ key: this.text(keys[i] ?? item), id: item })));
    }
    return this.lists.get(id);
  }

  part(id, key) {
    return this.parts(id).find((part) => part.key === key)?.id;
  }

  /** Returns the path to a part of the value at a path, with a label in TLA+. */
  below(path, id, key) {
    const isElement = this.kind(id) === "SET";
    const step = this.kind(id) === "RECORD" ? `.${unquoted(key)}` : `[${key}]`;
    const label = isElement ? `${key} \\in ${path.label}` : path.label + step;
    return { keys: [...path.keys, key], label, isElement };
  }

  /** Returns the id at a path in a state, or undefined if there is none. */
  at(state, { keys: [name, ...keys] }) {
    const variable = state.find((entry) => entry[0] === name)?.[1];
    return keys.reduce((id, key) => this.part(id, key), variable);
  }
}
