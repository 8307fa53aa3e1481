// Writes figures and times as the command line does.

const WHOLE = new Intl.NumberFormat("en-US");

export const count = (number) => WHOLE.format(number);

export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

/** A figure in a few characters, such as 12.3M. */
export const brief = (number) =>
  number < 1000 ? String(Math.round(number)) : scaled(number, 1000, "kMGTPE", "");

export const bytes = (size) => (size < 1024 ? `${size} B` : `${scaled(size, 1024, "KMGTPE", " ")}iB`);

function scaled(number, base, prefixes, gap) {
  let power = 1;
  while (number / base ** power >= base - 0.05 && power < prefixes.length) power++;
  return `${(number / base ** power).toFixed(1)}${gap}${prefixes[power - 1]}`;
}

/** A time as a clock shows it, such as 1:02:03. */
export function clock(seconds) {
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

/** A time in the largest unit of which it has two, such as 90 s or 5 h. */
export function roughly(seconds) {
  const units = [[86_400, "days"], [3600, "h"], [60, "min"]];
  const [size, name] = units.find(([unit]) => seconds >= 2 * unit) ?? [1, "s"];
  return `${count(Math.round(Math.max(0, seconds) / size))} ${name}`;
}

/** A range of the API, as in "2.0M to 3.5M", or "5 to 9 min" where the unit is the same. */
export function range({ low, high }, figure) {
  const [from, to] = [figure(low), figure(high)];
  if (from === to) return `about ${from}`;
  const [number, unit] = from.split(" ");
  return `${unit && to.endsWith(` ${unit}`) ? number : from} to ${to}`;
}

export const ago = (date) => `${roughly((Date.now() - new Date(date)) / 1000)} ago`;

export const timeOfDay = (date) =>
  new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

export const sum = (items, figure) => items.reduce((total, item) => total + figure(item), 0);
