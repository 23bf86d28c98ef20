"use strict";

// The fields of a slice and of a bin, and the kinds of slice: see capture.py.
const [KIND, BEGIN, END, BLOCK, CALL, DETAIL] = [0, 1, 2, 3, 4, 5];
const [BUSY, WAITING, MAIN_CALL] = [0, 1, 2];
const [OP, WAIT, ISSUE, START_UP] = [0, 1, 2, 3];

const GUTTER = 196, AXIS = 28, LANE = 22, CORE_GAP = 10, MARGIN = 10, LEAST_CYCLES = 20;

// Draws only the rows and the stretch of time in view, so its speed does not depend on the launch's size.
class Timeline {
  // `listener` has onHover(lines, event) and onChoose(key).
  constructor(viewport, data, listener) {
    Object.assign(this, { viewport, data, listener, begin: 0, end: data.cycles, chosen: null, rows: [] });
    this.canvas = viewport.querySelector("canvas");
    this.context = this.canvas.getContext("2d");
    let top = AXIS;
    this.cores = data.cores.map((core) => {
      const rows = core.lanes.map((lane, index) => ({ ...lane, core, top: top + CORE_GAP / 2 + index * LANE }));
      rows.forEach((row) => (row.siblings = rows));
      this.rows.push(...rows);
      const band = { name: core.name, top, height: rows.length * LANE + CORE_GAP };
      top += band.height;
      return band;
    });
    viewport.firstElementChild.style.height = `${top}px`;
    this.listen();
    this.draw();
  }

  get plotWidth() { return this.viewport.clientWidth - GUTTER - MARGIN; }
  xOf(cycle) { return GUTTER + ((cycle - this.begin) / (this.end - this.begin)) * this.plotWidth; }
  cycleAt(x) { return this.begin + ((x - GUTTER) / this.plotWidth) * (this.end - this.begin); }
  exactUntil(row) { return row.slices.length ? row.slices.at(-1)[END] : 0; }

  show(begin, span) {
    span = Math.min(Math.max(span, LEAST_CYCLES), this.data.cycles);
    this.begin = Math.min(Math.max(begin, 0), this.data.cycles - span);
    this.end = this.begin + span;
    this.redraw();
  }

  zoom(factor, around = (this.begin + this.end) / 2) {
    const span = Math.max((this.end - this.begin) / factor, LEAST_CYCLES);
    this.show(around - ((around - this.begin) / (this.end - this.begin)) * span, span);
  }

  move(share) { this.show(this.begin + share * (this.end - this.begin), this.end - this.begin); }
  fit() { this.show(0, this.data.cycles); }
  choose(key) { this.chosen = key; this.redraw(); }
  scrollToCore(name) { this.viewport.scrollTop = (this.cores.find((core) => core.name === name)?.top ?? 0) - AXIS; }

  listen() {
    const { canvas, viewport } = this;
    let drag = null;
    viewport.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(viewport);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    canvas.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-event.deltaY / 200), this.cycleAt(event.offsetX));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.move(event.deltaX / this.plotWidth);
      else return;
      event.preventDefault();
    }, { passive: false });
    canvas.addEventListener("dblclick", (event) => this.zoom(3, this.cycleAt(event.offsetX)));
    canvas.addEventListener("pointerdown", (event) => {
      drag = { from: event.clientX, last: event.clientX, moved: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      this.listener.onHover(drag ? null : this.itemAt(event)?.lines, event);
      if (!drag) return;
      drag.moved ||= Math.abs(event.clientX - drag.from) > 3;
      this.move((drag.last - event.clientX) / this.plotWidth);
      drag.last = event.clientX;
    });
    canvas.addEventListener("pointerup", (event) => {
      if (drag && !drag.moved) this.listener.onChoose(this.itemAt(event)?.call.key ?? null);
      drag = null;
    });
    canvas.addEventListener("pointercancel", () => (drag = null));
    canvas.addEventListener("pointerleave", (event) => this.listener.onHover(null, event));
    const keys = {
      w: () => this.zoom(1.5), s: () => this.zoom(1 / 1.5), a: () => this.move(-0.2), d: () => this.move(0.2),
    };
    viewport.addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || keys[event.key]?.());
  }

  // The index of the row's first slice that ends after this cycle.
  firstAfter(row, cycle) {
    let low = 0, high = row.slices.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (row.slices[middle][END] <= cycle) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  timeText(cycles, step = cycles / 100) {
    const [scale, unit] = cycles >= 1e4 * this.data.clockMhz ? [1000, "ms"] : [1, "µs"];
    const perUnit = this.data.clockMhz * scale;
    const digits = Math.min(Math.max(Math.ceil(-Math.log10(step / perUnit) - 1e-9), 0), 6);
    return `${(cycles / perUnit).toFixed(digits)} ${unit}`;
  }

  nameOf(slice) {
    if (slice[KIND] === OP) return this.data.calls[slice[CALL]].name;
    if (slice[KIND] === WAIT) return `waits for ${this.data.pipes[slice[DETAIL]] ?? "another core"}`;
    return slice[KIND] === ISSUE ? "issue" : "start-up";
  }

  itemAt({ offsetX, offsetY }) {
    const y = offsetY + this.viewport.scrollTop, cycle = this.cycleAt(offsetX);
    const row = this.rows.find((one) => y >= one.top && y < one.top + LANE);
    if (!row || offsetX < GUTTER || offsetY < AXIS) return null;
    const bin = cycle > this.exactUntil(row) && row.bins[Math.floor(cycle / this.data.binCycles)];
    if (bin) {
      const call = this.data.calls[bin[MAIN_CALL]], shares = `${bin[BUSY]}% busy, ${bin[WAITING]}% waiting`;
      return { call, lines: [`Summary of ${row.pipe}`, shares, call.label && `mostly ${call.name}, ${call.label}`] };
    }
    const slice = row.slices[this.firstAfter(row, cycle)];
    if (!slice || this.xOf(slice[BEGIN]) > offsetX + 2) return null;
    const call = this.data.calls[slice[CALL]], cycles = slice[END] - slice[BEGIN];
    const bytes = slice[KIND] === OP && slice[DETAIL] ? `, ${slice[DETAIL].toLocaleString("en")} bytes` : "";
    const lines = [
      `${this.nameOf(slice)}${bytes}`,
      `estimated ${this.timeText(cycles)} (${cycles} cycles), from ${this.timeText(slice[BEGIN], cycles / 10)}`,
      `block ${slice[BLOCK]}, ${row.pipe}`,
      call.label,
    ];
    return { call, lines };
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.frame = null;
    const { canvas, context, viewport } = this;
    const width = viewport.clientWidth, height = viewport.clientHeight, scroll = viewport.scrollTop;
    if (width <= GUTTER + MARGIN) return;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    canvas.style.height = `${height}px`;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.textBaseline = "middle";
    this.readTheme();
    const inView = (top, size) => top + size > scroll && top < scroll + height;
    const rows = this.rows.filter((row) => inView(row.top, LANE));

    context.save();
    context.translate(0, -scroll);
    this.cores.forEach((core, index) => inView(core.top, core.height) && this.drawCore(core, index, width));
    for (const row of rows) {
      this.fill(this.theme[row.pipe], GUTTER - 62, row.top + 7, 8, 8);
      this.write(row.pipe, GUTTER - 49, row.top + LANE / 2, this.theme.muted);
    }
    for (const cycle of this.ticks().cycles) this.fill(this.theme.rule, Math.round(this.xOf(cycle)), scroll, 1, height);
    context.beginPath();
    context.rect(GUTTER, scroll, width - GUTTER, height);
    context.clip();
    for (const row of rows) this.drawBins(row);
    const waits = rows.flatMap((row) => this.drawSlices(row));
    for (const wait of waits) this.drawArrow(wait);
    context.restore();
    this.drawAxis(width);
  }

  readTheme() {
    const style = getComputedStyle(this.viewport), names = ["card", "stripe", "rule", "text", "muted", "sans"];
    const read = (name) => [name, style.getPropertyValue(`--${name}`)];
    this.theme = Object.fromEntries([...names, ...this.data.pipes].map(read));
    this.hatches = new Map();
  }

  hatch(colour) {
    if (!this.hatches.has(colour)) {
      const tile = Object.assign(document.createElement("canvas"), { width: 5, height: 5 }), pen = tile.getContext("2d");
      pen.fillStyle = colour;
      pen.globalAlpha = 0.12;
      pen.fillRect(0, 0, 5, 5);
      pen.globalAlpha = 0.7;
      for (let step = 0; step < 5; step++) pen.fillRect(step, 4 - step, 1, 1);
      this.hatches.set(colour, this.context.createPattern(tile, "repeat"));
    }
    return this.hatches.get(colour);
  }

  fill(style, x, y, width, height, alpha = 1) {
    Object.assign(this.context, { fillStyle: style, globalAlpha: alpha });
    this.context.fillRect(x, y, width, height);
    this.context.globalAlpha = 1;
  }

  write(text, x, y, colour, weight = 400) {
    Object.assign(this.context, { fillStyle: colour, font: `${weight} 11px ${this.theme.sans}` });
    this.context.fillText(text, x, y + 0.5);
  }

  drawCore(core, index, width) {
    if (index % 2) this.fill(this.theme.stripe, 0, core.top, width, core.height);
    this.fill(this.theme.rule, 0, core.top + core.height - 1, width, 1);
    this.write(core.name, 10, core.top + CORE_GAP / 2 + LANE / 2, this.theme.text, 600);
  }

  ticks() {
    const rough = ((this.end - this.begin) / this.data.clockMhz) * (90 / this.plotWidth);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power * this.data.clockMhz;
    const cycles = [];
    for (let index = Math.ceil(this.begin / step); index * step <= this.end; index++) cycles.push(index * step);
    return { step, cycles };
  }

  drawAxis(width) {
    this.fill(this.theme.card, 0, 0, width, AXIS);
    this.fill(this.theme.rule, 0, AXIS - 1, width, 1);
    this.write("estimated time", 10, AXIS / 2, this.theme.muted);
    const { step, cycles } = this.ticks();
    for (const cycle of cycles) {
      const x = Math.round(this.xOf(cycle));
      this.fill(this.theme.rule, x, 6, 1, AXIS - 6);
      if (x < width - 50) this.write(this.timeText(cycle, step), x + 5, AXIS / 2, this.theme.muted);
    }
  }

  // Ops of other lines fade while a line is chosen.
  emphasis(call) { return this.chosen === null || this.data.calls[call].key === this.chosen ? 1 : 0.22; }

  drawBins(row) {
    if (!row.bins.length) return;
    const { binCycles } = this.data, from = this.exactUntil(row), height = LANE - 4, floor = row.top + LANE - 2;
    const last = Math.min(row.bins.length - 1, Math.floor(this.end / binCycles));
    for (let index = Math.floor(Math.max(from, this.begin) / binCycles); index <= last; index++) {
      const bin = row.bins[index], left = Math.round(this.xOf(Math.max(index * binCycles, from, this.begin)));
      const width = Math.round(this.xOf(Math.min((index + 1) * binCycles, this.end))) - left;
      const busy = (height * bin[BUSY]) / 100, waiting = (height * bin[WAITING]) / 100;
      const alpha = this.emphasis(bin[MAIN_CALL]);
      this.fill(this.theme[row.pipe], left, floor - busy, width, busy, alpha);
      this.fill(this.hatch(this.theme.muted), left, floor - busy - waiting, width, waiting, 0.5 * alpha);
    }
    for (let y = 0; y < LANE; y += 4) this.fill(this.theme.text, Math.round(this.xOf(from)), row.top + y, 1, 2);
  }

  // Returns the waits that are wide enough for an arrow.
  drawSlices(row) {
    const waits = [], colour = this.theme[row.pipe];
    const shades = new Float32Array(this.viewport.clientWidth);  // Of the pixels that slices too thin to draw share
    for (let index = this.firstAfter(row, this.begin); row.slices[index]?.[BEGIN] < this.end; index++) {
      const slice = row.slices[index], alpha = this.emphasis(slice[CALL]);
      const left = Math.max(this.xOf(slice[BEGIN]), GUTTER - 1), right = Math.min(this.xOf(slice[END]), shades.length);
      const width = right - left;
      if (slice[KIND] === WAIT) {
        if (width < 1.5) continue;
        const awaited = this.theme[this.data.pipes[slice[DETAIL]]] ?? this.theme.text;
        this.fill(this.hatch(awaited), left, row.top + 7, width, LANE - 14, alpha);
        if (width > 32 && alpha === 1) waits.push({ row, slice, x: right, colour: awaited });
      } else if (width < 1) {
        const first = Math.floor(left), inFirst = Math.min(width, first + 1 - left);
        shades[first] += inFirst * alpha;
        shades[first + 1] += (width - inFirst) * alpha;
      } else {
        const faint = slice[KIND] === START_UP;
        this.fill(colour, left, row.top + 2, width > 4 ? width - 1 : width, LANE - 4, faint ? 0.25 * alpha : alpha);
        const name = width > 24 && alpha === 1 ? this.nameOf(slice) : "";
        if (name && width > 6.2 * name.length + 8)
          this.write(name, left + 5, row.top + LANE / 2, faint ? this.theme.muted : "#fff", 500);
      }
    }
    shades.forEach((shade, x) => shade && this.fill(colour, x, row.top + 2, 1, LANE - 4, Math.min(shade + 0.1, 1)));
    return waits;
  }

  // From the pipe that was awaited to the op that could then start.
  drawArrow({ row, slice, x, colour }) {
    const source = row.siblings.find((other) => other.pipe === this.data.pipes[slice[DETAIL]]);
    if (!source || source === row) return;
    const direction = Math.sign(row.top - source.top), context = this.context;
    const from = source.top + LANE / 2, to = row.top + LANE / 2 - direction * 4;
    this.fill(colour, x - 1.5, Math.min(from, to), 1, Math.abs(to - from), 0.8);
    context.beginPath();
    context.moveTo(x - 1, to + direction * 2);
    context.lineTo(x - 4.5, to - direction * 4);
    context.lineTo(x + 2.5, to - direction * 4);
    context.fill();
  }
}
