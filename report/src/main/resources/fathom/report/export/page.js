// Turns each trace of the result page, which is plain text without a script, into a viewer.
import { TraceViewer } from "./trace.js";

const viewers = [...document.querySelectorAll(".trace")].map((section) => {
  const viewer = new TraceViewer(section);
  viewer.show(JSON.parse(section.querySelector(".data").textContent), 0);
  return viewer;
});

document.addEventListener("keydown", (event) =>
  (viewers.find((viewer) => viewer.root.contains(event.target)) ?? viewers[0])?.press(event));
