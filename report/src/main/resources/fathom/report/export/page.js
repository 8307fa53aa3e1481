for (const trace of document.querySelectorAll(".trace")) {
  const steps = [...trace.querySelectorAll("article")];
  const list = trace.querySelector("ol");
  const entries = [...list.querySelectorAll("button")];
  const back = trace.querySelector(".back");
  const next = trace.querySelector(".next");
  let current = 0;

  const show = (index) => {
    if (index < 0 || index >= steps.length) return;
    // A reader who has opened the whole state wants it at the next step too.
    if (current > 0 && index > 0) {
      steps[index].querySelector("details").open = steps[current].querySelector("details").open;
    }
    steps[current].hidden = true;
    entries[current].setAttribute("aria-current", "false");
    current = index;
    steps[index].hidden = false;
    entries[index].setAttribute("aria-current", "true");
    back.disabled = index === 0;
    next.disabled = index === steps.length - 1;
    list.scrollTop = entries[index].offsetTop - list.clientHeight / 2;
  };

  steps.forEach((step) => (step.hidden = true));
  entries.forEach((entry, index) => entry.addEventListener("click", () => show(index)));
  back.addEventListener("click", () => show(current - 1));
  next.addEventListener("click", () => show(current + 1));
  trace.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (move) {
      event.preventDefault();
      show(current + move);
      entries[current].focus();
    }
  });
  trace.querySelector("nav").hidden = false;
  show(0);
}
