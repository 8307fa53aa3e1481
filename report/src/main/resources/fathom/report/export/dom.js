// Builds elements. A string always becomes a text node, so users' text stays text.

/**
 * Makes an element, as in `html("a.job", {href: "#7"}, "Lock")`.
 * An attribute or a child that is null, undefined or false is left out, and lists are flattened.
 * An attribute whose value is a function is a listener, as in `{onclick: back}`.
 */
export const html = (selector, ...content) =>
  build((tag) => document.createElement(tag), selector, content);

export const svg = (selector, ...content) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, content);

const isPresent = (value) => value !== null && value !== undefined && value !== false;

function build(create, selector, content) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length > 0) element.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of content.flat(Infinity).filter(isPresent)) element.append(child);
  return element;
}

/**
 * Makes an element's children like the given ones, and changes only what differs. So the focus, a
 * selection and what is typed into a field outlast it. Among siblings, an element is known by its
 * `data-key`, and otherwise by its tag, its first class and its turn.
 */
export function patch(parent, ...children) {
  const wanted = named(html("div", children).childNodes);
  const present = named(parent.childNodes);
  for (const [name, node] of present) {
    if (!wanted.has(name)) node.remove();
  }
  let next = parent.firstChild;
  for (const [name, model] of wanted) {
    const node = present.get(name) ?? model;
    if (node !== model) update(node, model);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function named(nodes) {
  const turns = new Map();
  const entry = (node) => {
    const kind = `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0]}`;
    turns.set(kind, (turns.get(kind) ?? 0) + 1);
    return [`${kind} ${turns.get(kind)}`, node];
  };
  return new Map([...nodes].map(entry));
}

function update(node, model) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== model.data) node.data = model.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  node.onclick = model.onclick;
  node.oninput = model.oninput;
  patch(node, ...model.childNodes);
}
