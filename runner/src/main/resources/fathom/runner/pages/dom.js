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
