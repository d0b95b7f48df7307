// Our series above everyone's. They differ in size, so each has its own plot; they share the time.

const VERDICTS = {
  NO_RESULT: "not judged", LEARNING: "not judged, as the detector is still learning",
  NEW_ROSTER: "not judged, as the participants have just changed", NORMAL: "normal",
  BORDERLINE: "outside the normal range, too briefly to count", HIGH: "unusually high", LOW: "unusually low",
};
const isUnusual = (verdict) => verdict === "HIGH" || verdict === "LOW";
const SIDES = ["local", "aggregate"];
const PAPER_WIDTH = 640; // of a plot that fits A4 and Letter, whose layout no script can measure
const MARGIN = 14; // above a plot, for the marks

/** The stretch of time on view. */
const view = { from: 0, to: 0 };
const plots = {};
let shown; // the series on view: its job, the windows' starts, its states and each side's values, lows and highs

function clamp(from, to) {
  const length = Math.min(report.until - report.since, Math.max(to - from, 6 * report.window));
  view.from = Math.round(Math.max(report.since, Math.min((from + to - length) / 2, report.until - length)));
  view.to = Math.round(view.from + length);
}

/** The address has a start and an end, or the length of the last stretch. What it leaves open grows with a live page. */
function readView() {
  const [from, to, last] = ["from", "to", "last"].map((name) => Number(chosen.get(name)));
  clamp(last ? report.until - last : from || report.since, to || report.until);
}

function zoom(from, to) {
  clamp(from, to);
  chooseView({ from: view.from > report.since ? view.from : null, to: view.to < report.until ? view.to : null });
}

function chooseView(choices) {
  choose({ from: null, to: null, last: null, ...choices });
  readView();
  for (const plot of Object.values(plots)) {
    plot.setCursor({ left: -10, top: -10 }); // it would come to stand on another window
    plot.setScale("x", { min: view.from, max: view.to });
  }
  readOut(null);
  showTraffic();
  showRosters();
}

function scale(factor, centre = (view.from + view.to) / 2) {
  const half = ((view.to - view.from) * factor) / 2;
  zoom(centre - half, centre + half);
}

function pan(part) {
  const shift = (view.to - view.from) * part;
  zoom(view.from + shift, view.to + shift);
}

const isOnView = (span) => span.to > view.from && span.from < view.to;
const covers = (span, instant) => span.from <= instant && instant < span.to;

/** Lines in a direction of their own, so that no meaning rests on colour alone. */
function hatching(context, name, direction) {
  const size = Math.round((direction === 0 ? 4 : 7) * devicePixelRatio);
  const tile = make("canvas", { width: size, height: size }).getContext("2d");
  tile.fillStyle = colour(name);
  tile.globalAlpha = 0.1;
  tile.fillRect(0, 0, size, size);
  tile.globalAlpha = 0.55;
  for (let x = 0; x < size; x++) {
    tile.fillRect(x, direction === 0 ? 0 : direction > 0 ? x : size - 1 - x, 1, devicePixelRatio);
  }
  return context.createPattern(tile.canvas, "repeat");
}

function shade(plot, side) {
  const { ctx, bbox } = plot;
  const x = (instant) => plot.valToPos(Math.min(view.to, Math.max(view.from, instant)), "x", true);
  const width = (span) => Math.max(2 * devicePixelRatio, x(span.to) - x(span.from));
  const band = (span, fill, height = bbox.height) => {
    ctx.fillStyle = fill;
    ctx.fillRect(x(span.from), bbox.top, width(span), height);
  };
  const fills = {
    both: colour("both") + "38",
    local: hatching(ctx, "local", -1),
    global: hatching(ctx, "global", 1),
    failed: hatching(ctx, "quiet", 0),
  };
  const taken = new Set(); // marks that would overprint each other are drawn once
  const mark = (sign, at) => {
    const place = sign + Math.round(at / (10 * devicePixelRatio));
    if (!taken.has(place)) ctx.fillText(sign, at, bbox.top);
    taken.add(place);
  };
  ctx.save();
  for (const state of shown.states.filter((each) => isUnusual(each[side]) && isOnView(each))) {
    const kind = !isUnusual(state.local) ? "global" : isUnusual(state.aggregate) && !state.ourDoing ? "both" : "local";
    band(state, fills[kind]);
    band(state, colour(kind), 3 * devicePixelRatio);
  }
  if (side === "aggregate") {
    const runs = shown.job.runs.filter(isOnView);
    runs.filter((run) => run.failure).forEach((run) => band(run, fills.failed));
    ctx.font = `${11 * devicePixelRatio}px sans-serif`;
    ctx.textAlign = "center";
    ctx.textBaseline = "bottom";
    ctx.fillStyle = colour("text");
    for (const run of runs) {
      if (run.failure) mark("\u00d7", x(run.from) + width(run) / 2);
      if (run.from < view.from) continue;
      if (run.new_terms) mark("\u25c6", x(run.from));
      else if (run.change) mark("\u25bc", x(run.from));
    }
  }
  ctx.restore();
}

/** A value with a gap on both sides has no line to show it. */
function loners(plot, index, allShown) {
  if (allShown) return null;
  const values = plot.data[index];
  const [first, last] = plot.series[0].idxs;
  const found = [];
  for (let i = first; i <= last; i++) {
    if (values[i] != null && values[i - 1] == null && values[i + 1] == null) found.push(i);
  }
  return found.length ? found : null;
}

function tick(instant, index, ticks) {
  const at = fields(instant);
  const step = ticks.length > 1 ? ticks[1] - ticks[0] : 0;
  const clock = `${at.hour}:${at.minute}${step < 60 ? ":" + at.second : ""}`;
  if (step >= 27 * 86400) return `${at.month}\n${at.year}`;
  if (step >= 23 * 3600) return `${at.day} ${at.month}\n${at.weekday}`;
  return index === 0 || fields(ticks[index - 1]).day !== at.day ? `${clock}\n${at.day} ${at.month}` : clock;
}

function size(side) {
  const height = innerWidth < 640 ? 140 : 180;
  const paper = document.documentElement.classList.contains("printing");
  return { width: paper ? PAPER_WIDTH : byId("charts").clientWidth, height: height + (side === "aggregate" ? 36 : 0) };
}

function plot(side) {
  const line = colour(side === "local" ? "us" : "all");
  const grid = { stroke: colour("grid"), width: 1 };
  const axis = { stroke: colour("quiet"), grid, ticks: { show: false }, font: "12px system-ui, sans-serif" };
  const edge = { stroke: "transparent", points: { show: false } };
  const dated = side === "aggregate";
  const options = {
    ...size(side),
    padding: [MARGIN, 26, 0, 0],
    legend: { show: false },
    tzDate: (instant) => uPlot.tzDate(new Date(instant * 1000), zone),
    scales: {
      x: { range: () => [view.from, view.to] },
      y: { range: (_, min, max) => (max > 0 || min < 0 ? uPlot.rangeNum(min, max, 0.1, true) : [0, 1]) },
    },
    axes: [
      { ...axis, size: dated ? 44 : 8, space: 68, values: (_, ticks) => (dated ? ticks.map(tick) : []) },
      { ...axis, size: 52, space: 28, values: (_, ticks) => ticks.map(brief) },
    ],
    series: [{}, { stroke: line, width: 1.25, points: { size: 4, fill: line, filter: loners } }, edge, edge],
    bands: [{ series: [3, 2], fill: line + "24" }],
    cursor: {
      y: false,
      sync: { key: "series", scales: ["x", null] },
      points: { size: (_, series) => (series === 1 ? 7 : 0), width: 0, fill: line },
      drag: { setScale: false, dist: 6 },
      bind: { dblclick: () => () => chooseView({}) },
    },
    hooks: {
      drawAxes: [(self) => shade(self, side)],
      setCursor: [(self) => dated && readOut(self.cursor.idx)],
      setSelect: [zoomToSelection],
      init: [selectByTouch],
    },
  };
  return new uPlot(options, [shown.starts, ...shown[side]], byId(side + "-plot"));
}

function zoomToSelection(plot) {
  const { left, width } = plot.select;
  if (width > 0) {
    const [from, to] = [plot.posToVal(left, "x"), plot.posToVal(left + width, "x")];
    // Only after the other plot has been handed the same selection.
    queueMicrotask(() => {
      Object.values(plots).forEach((each) => each.setSelect({ width: 0, height: 0 }, false));
      zoom(from, to);
    });
  }
}

/** uPlot follows only a mouse. A finger that moves up or down is the browser's, which cancels it here. */
function selectByTouch(plot) {
  let start = null;
  const x = (event) => Math.max(0, Math.min(plot.over.clientWidth, event.clientX - plot.over.getBoundingClientRect().left));
  const select = (from, to, done) => {
    const width = Math.abs(to - from) < 12 ? 0 : Math.abs(to - from); // less is a tap
    plot.setSelect({ left: Math.min(from, to), width, top: 0, height: plot.over.clientHeight }, done);
    if (done) start = null;
  };
  plot.over.onpointerdown = (event) => (start = event.pointerType === "touch" && event.isPrimary ? x(event) : null);
  plot.over.onpointermove = (event) => start !== null && select(start, x(event), false);
  plot.over.onpointerup = (event) => start !== null && select(start, x(event), true);
  plot.over.onpointercancel = () => select(0, 0, true);
}

/** All that is known of one window, in words. */
function readOut(index) {
  if (index == null) {
    byId("readout").textContent =
      `Showing ${time(view.from)} to ${time(view.to)}. Point at a window or tap it for its values and participants.`;
    return;
  }
  const { series, job, starts, states } = shown;
  const state = states.find((each) => covers(each, starts[index]));
  const round = (edge) => number(Math.abs(edge) < 100 ? Number(edge.toPrecision(Math.abs(edge) < 1 ? 5 : 3)) : Math.round(edge));
  const line = (side, who) => {
    const [amount, low, high] = shown[side].map((values) => values[index]);
    if (amount == null) return make("span", {}, `${who}: no value. `);
    const position = series.positions[index]?.[SIDES.indexOf(side)];
    const range = low == null ? "" : ` (range ${round(low)} to ${round(high)})`;
    const cause = side === "aggregate" && state.ourDoing ? ", which our own traffic explains" : "";
    return make("span", {},
      `${who}: ${number(amount)} ${series.unit}${position ? " for " + position : ""}, ${VERDICTS[state[side]]}${range}${cause}. `);
  };
  byId("readout").replaceChildren(
    make("b", {}, time(starts[index]) + " "),
    line("local", "Us"),
    series.own ? "" : line("aggregate", "Everyone together"),
    participation(job, job.runs.find((each) => covers(each, starts[index]))),
  );
}

function drawPlots() {
  for (const side of SIDES) {
    plots[side]?.destroy();
    plots[side] = plot(side);
  }
}

function showSeries(index) {
  const series = report.series[index];
  const job = report.jobs[series.job];
  const starts = [];
  for (const { from, to, windows } of job.runs) {
    const points = windows || 1; // a gap has one, without a value
    for (let i = 0; i < points; i++) starts.push(from + (i * (to - from)) / points);
  }
  const columns = (side) => series[side].map((index) => column(index, starts.length));
  const states = series.states.map(([point, local, aggregate, ourDoing], at, all) =>
    ({ from: starts[point], to: starts[all[at + 1]?.[0]] ?? job.runs.at(-1).to, local, aggregate, ourDoing }));
  shown = { series, job, starts, states, local: columns("local"), aggregate: columns("aggregate") };
  byId("choice").value = index;
  const none = shown.local[0].every((value) => value === null) ? " (no values of our own)" : "";
  byId("local-title").textContent = `Us: ${series.name}${none}`;
  byId("aggregate-title").textContent = series.own
    ? "Everyone together: nothing, since each member learns only its own"
    : `Everyone together: ${series.name}${series.noise ? `, with noise of \u00b1${series.noise}` : ""}`;
  drawPlots();
  readOut(null);
}

const seriesId = (series) => report.jobs[series.job].name + "/" + series.name;

function chooseSeries(index) {
  choose({ series: seriesId(report.series[index]) });
  showSeries(index);
}

/** Shows a finding with as much again on each side, to compare it with. */
function showSpan({ series: index, from, to }) {
  const around = Math.max(to - from, 36 * report.jobs[report.series[index].job].window);
  zoom(from - around, to + around);
  chooseSeries(index);
  byId("series").scrollIntoView();
  byId("charts").focus({ preventScroll: true });
}

function stepCursor(steps) {
  const plot = plots.aggregate;
  const at = plot.cursor.idx ?? plot.valToIdx((view.from + view.to) / 2) - steps;
  const start = shown.starts[Math.max(0, Math.min(shown.starts.length - 1, at + steps))];
  if (start < view.from || start > view.to) scale(1, start);
  pointAt(start);
}

/** Once the plots have been laid out. */
function pointAt(start) {
  queueMicrotask(() => {
    Object.values(plots).forEach((each) => each.setCursor({ left: each.valToPos(start, "x"), top: 0 }));
  });
}

function showCharts() {
  const pointed = shown?.starts[plots.aggregate.cursor.idx];
  byId("choice").replaceChildren();
  report.jobs.forEach((job, number) => {
    const options = report.series.flatMap((series, value) => {
      const found = series.anomalies ? ` (${series.anomalies} unusual)` : "";
      return series.job === number ? [make("option", { value }, series.name + found)] : [];
    });
    if (options.length) byId("choice").append(make("optgroup", { label: job.name }, options));
  });
  byId("week").hidden = report.until - report.since <= 7 * 86400;
  byId("day").hidden = report.until - report.since <= 86400;
  const wanted = report.series.findIndex((series) => seriesId(series) === chosen.get("series"));
  showSeries(wanted >= 0 ? wanted : (report.overview.cards.find((card) => card.chart)?.chart.series ?? 0));
  if (covers(view, pointed)) pointAt(pointed);
}

function startCharts() {
  byId("choice").onchange = (event) => chooseSeries(Number(event.target.value));

  const cursor = () => shown.starts[plots.aggregate.cursor.idx];
  const actions = {
    all: () => chooseView({}),
    week: () => chooseView({ last: 7 * 86400 }),
    day: () => chooseView({ last: 86400 }),
    closer: () => scale(0.5, cursor()),
    wider: () => scale(2),
    earlier: () => pan(-0.5),
    later: () => pan(0.5),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  const keys = {
    ArrowLeft: () => stepCursor(-1), ArrowRight: () => stepCursor(1),
    "+": actions.closer, "=": actions.closer, "-": actions.wider, 0: actions.all,
    PageUp: actions.earlier, PageDown: actions.later,
  };
  byId("charts").onkeydown = (event) => {
    if (Object.hasOwn(keys, event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      keys[event.key]();
    }
  };
}
