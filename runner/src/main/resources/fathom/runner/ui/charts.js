// Charts in SVG. Places are percentages, so a chart fills its box and its text keeps its size.
import { html, svg } from "./dom.js";
import { brief, count, counted, roughly } from "./format.js";

const MAX_BARS = 96;

/** A shallow search leaves room to its right, so that its bars are not wide. */
const MIN_BARS = 24;

const MIN_RATE_MILLIS = 60_000;

/** Samples further apart than this have a time between them of which nothing is known. */
const GAP_MILLIS = 30_000;

const percent = (fraction) => `${(100 * fraction).toFixed(2)}%`;

/** The least round number that is not below a figure. By default its half is round too. */
function ceiling(figure, multiples = [2, 4, 6, 8, 10]) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, figure)));
  return multiples.map((times) => times * unit).find((top) => top >= figure);
}

/** A plot over a scale from 0 to `top`. `ticks` are the `[fraction, text]` pairs below it. */
function chart(label, top, ticks, marks) {
  const rule = (part) => [
    svg("line.rule", { x2: "100%", y1: percent(1 - part), y2: percent(1 - part) }),
    svg("text.scale", { y: percent(1 - part), dx: "-.5em", dy: ".35em" }, brief(top * part).replace(".0", "")),
  ];
  const tick = ([x, text, anchor = "middle"]) =>
    svg("text", { x: percent(x), y: "100%", dy: "1.5em", "text-anchor": anchor }, text);
  return html("div.chart",
    svg("svg", { role: "img", "aria-label": label }, [0, 0.5, 1].map(rule), ticks.map(tick), marks));
}

/**
 * The new states at each depth. Where there are many, a bar is the largest of several levels.
 * Each marker is a line, given as `{kind, depth}`.
 */
export function levelsChart({ chart: levels, chartStride, depth }, markers = []) {
  const group = Math.max(1, Math.ceil(levels.length / MAX_BARS));
  const span = group * chartStride;
  const sizes = Array.from({ length: Math.ceil(levels.length / group) },
    (_, index) => Math.max(...levels.slice(index * group, (index + 1) * group)));
  const slots = Math.max(MIN_BARS, sizes.length);
  const largest = Math.max(0, ...sizes);
  const top = ceiling(largest);
  const middleOf = (level) => Math.min(1, (Math.floor((level - 1) / span) + 0.5) / slots);

  const bar = (size, index) => {
    const height = Math.max(0.008, size / top);
    const first = index * span + 1;
    const where = span === 1 ? `Depth ${count(first)}:` : `From depth ${count(first)}: up to`;
    return svg(index === sizes.length - 1 ? "rect.bar.newest" : "rect.bar",
      { x: percent((index + 0.1) / slots), y: percent(1 - height), width: percent(0.8 / slots), height: percent(height) },
      svg("title", `${where} ${counted(size, "state")}`));
  };
  const marker = ({ kind, depth: level }) => {
    const x = percent(middleOf(Math.max(1, level)));
    return svg(`line.${kind}`, { x1: x, x2: x, y2: "100%" });
  };
  const step = ceiling((slots * span) / 7, [1, 2, 5, 10]);
  const ticks = Array.from({ length: Math.floor((slots * span) / step) }, (_, index) => (index + 1) * step);

  return chart(
    `New states at each of ${counted(depth, "depth")}. The largest level has ${count(largest)}.`,
    top,
    ticks.map((level) => [middleOf(level), brief(level)]),
    [sizes.map(bar), markers.map(marker)]);
}

/** A rate over time, from `{time, rate}` samples. */
export function rateChart(samples, unit) {
  const end = samples.at(-1)?.time ?? 0;
  const millis = Math.max(MIN_RATE_MILLIS, end - (samples[0]?.time ?? 0));
  const top = ceiling(Math.max(0, ...samples.map((sample) => sample.rate)));
  const x = ({ time }) => (100 - (100 * (end - time)) / millis).toFixed(2);
  const shape = (run) => {
    const line = run.map((sample) => `${x(sample)},${(100 - (100 * sample.rate) / top).toFixed(2)}`).join(" ");
    return [
      svg("polygon.area", { points: `${x(run[0])},100 ${line} ${x(run.at(-1))},100` }),
      svg("polyline.line", { points: line }),
    ];
  };
  return chart(
    `${unit}, over the last ${roughly(millis / 1000)}`,
    top,
    [[0, `${roughly(millis / 1000)} ago`, "start"], [1, "now", "end"]],
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, unbrokenRuns(samples).map(shape)));
}

function unbrokenRuns(samples) {
  const runs = [];
  samples.forEach((sample, index) => {
    if (index === 0 || sample.time - samples[index - 1].time > GAP_MILLIS) runs.push([]);
    runs.at(-1).push(sample);
  });
  return runs;
}

/** A bar that is filled to a fraction, and more faintly up to one that it may have reached. */
export function gauge(label, fraction, perhaps = fraction) {
  const fill = (kind, part) => svg(`rect.${kind}`, { width: percent(Math.min(1, part || 0)), height: "100%" });
  return svg("svg.gauge", { role: "img", "aria-label": label }, fill("perhaps", perhaps), fill("sure", fraction));
}

/** How much of the estimated space a search has found. It is empty while there is no estimate. */
export function estimateGauge({ distinct, estimate }) {
  if (!estimate) return gauge("no estimate", 0);
  const [least, most] = [distinct / estimate.distinct.high, distinct / estimate.distinct.low];
  return gauge(`${Math.round(100 * least)}% to ${Math.round(100 * most)}% found`, least, most);
}
