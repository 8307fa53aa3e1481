// A sequence diagram beside the list of steps. An arrow runs from the step that sends its message
// to the step that reads it, so a delay and an overtaking can be seen.
import { svg } from "./dom.js";
import { unquoted } from "./values.js";

/** The height of a step in the list, in pixels. */
export const ROW = 28;

const laneWidth = (lanes) => Math.max(56, Math.min(128, Math.floor(400 / lanes.length)));

export const laneNames = ({ lanes }) =>
  svg("svg.lanes", { width: laneWidth(lanes) * lanes.length, height: ROW, "aria-hidden": "true" },
    lanes.map((lane, i) => svg("text", { x: laneWidth(lanes) * (i + 0.5), y: 18 }, unquoted(lane))));

/** Draws the steps from `first` up to `end`, and stresses the messages of the current one. */
export function sequenceDiagram({ lanes, arrows, steps }, first, end, current) {
  const width = laneWidth(lanes);
  const height = ROW * (end - first + 0.25);
  const x = (lane) => width * (lanes.indexOf(lane) + 0.5);
  const y = (step) => ROW * (step - first + 0.5);
  const isShown = (arrow) => arrow.sent < end && Math.max(arrow.sent, arrow.ended) >= first;
  return svg("svg.sequence", { width: width * lanes.length, height, role: "img", "aria-label": "Sequence diagram" },
    lanes.map((lane) => svg("line.lane", { x1: x(lane), x2: x(lane), y1: 0, y2: height })),
    arrows.filter(isShown).map((arrow) => messageArrow(arrow, x, y, current)),
    steps.slice(first, end).map(({ actor }, i) =>
      actor !== "" && svg("circle", { cx: x(actor), cy: y(first + i), r: first + i === current ? 5 : 3.5 })));
}

function messageArrow(arrow, x, y, current) {
  const [x1, y1] = [x(arrow.from), y(arrow.sent)];
  const y2 = arrow.ended < 0 ? y1 + ROW / 2 : y(arrow.ended);
  // An arrow to its own sender leans out, so that it is not hidden by the lane.
  const x2 = x(arrow.to) + (arrow.from === arrow.to ? 14 : 0);
  const length = Math.hypot(x2 - x1, y2 - y1) - 5;
  const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const head = arrow.fate === "LOST" ? "m-8 -4l8 8m0 -8l-8 8" : "m-7 -3.5l7 3.5l-7 3.5";
  const fate = { RECEIVED: `read in step ${arrow.ended + 1}`, LOST: `lost in step ${arrow.ended + 1}` };
  const isCurrent = arrow.sent === current || arrow.ended === current;
  const turn = x2 < x1 ? ` rotate(180)` : "";
  return svg(`g.arrow.${arrow.fate.toLowerCase()}${isCurrent ? ".current" : ""}`,
    { transform: `translate(${x1} ${y1}) rotate(${angle})` },
    svg("title", `${arrow.text}\nSent in step ${arrow.sent + 1}, ${fate[arrow.fate] ?? "still in flight"}.`),
    svg("line", { x1: 0, y1: 0, x2: length, y2: 0 }),
    svg("path", { d: `M${length} 0${head}` }),
    svg("text", { transform: `translate(${length / 2} 0)${turn}`, y: -3 }, arrow.type));
}
