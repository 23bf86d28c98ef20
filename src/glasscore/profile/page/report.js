
// Ties one kernel's timeline to its source.
class KernelView {
  constructor(element) {
    this.element = element;
    const data = element.querySelector(".timeline script");
    const listener = { onHover: showTooltip, onChoose: (key) => this.choose(key) };
    this.timeline = data && new Timeline(element.querySelector(".viewport"), JSON.parse(data.textContent), listener);
    this.centre(this.rowOf(element.querySelector(".hottest [data-line]")?.dataset.line));
  }

  rowOf(key) { return rowIn(this.element, key); }

  centre(row) {
    const pane = row?.parentElement;
    if (pane) pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
  }

  choose(key, { scroll = true } = {}) {
    const row = this.rowOf(key);
    this.element.querySelector(".row.chosen")?.classList.remove("chosen");
    row?.classList.add("chosen");
    if (scroll) this.centre(row);
    this.timeline?.choose(row?.classList.contains("costed") ? key : null);
  }
}

const kernels = [...document.querySelectorAll(".kernel")];
const views = [];  // Each is made when it is first shown
const tooltip = document.getElementById("tooltip");
let view = null;

function rowIn(element, key) {
  return [...element.querySelectorAll(".row")].find((row) => row.dataset.line === key);
}

function showKernel(index) {
  kernels.forEach((element, other) => (element.hidden = other !== index));
  for (const button of document.querySelectorAll("[data-kernel]"))
    button.setAttribute("aria-current", Number(button.dataset.kernel) === index);
  view = views[index] ??= new KernelView(kernels[index]);
}

function showTooltip(lines, event) {
  tooltip.hidden = !lines;
  if (!lines) return;
  const texts = lines.filter(Boolean);
  tooltip.replaceChildren(...texts.map((textContent) => Object.assign(document.createElement("div"), { textContent })));
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 4)}px`;
}

function goToLine(key) {
  const index = [view.element, ...kernels].map((element) => rowIn(element, key) && kernels.indexOf(element)).find(Number.isInteger);
  if (index === undefined) return;
  showKernel(index);
  view.choose(key);
  view.element.querySelector(".source").scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-kernel], [data-zoom], [data-core], [data-line]");
  if (!target) return;
  const { kernel, zoom, core, line } = target.dataset;
  if (kernel) showKernel(Number(kernel));
  else if (zoom === "fit") view.timeline.fit();
  else if (zoom) view.timeline.zoom(zoom === "in" ? 2 : 0.5);
  else if (core) {
    view.timeline?.scrollToCore(core);
    view.element.querySelector(".timeline").scrollIntoView({ block: "nearest" });
  } else if (target.matches(".row")) view.choose(target.matches(".chosen") ? null : line, { scroll: false });
  else goToLine(line);
});

showKernel(0);
performance.mark("drawn");
