// Our series above everyone's. They differ in size, so each has its own plot; they share the time.

const REACHES = { both: "us and everyone", local: "just us", global: "others, not us" };
const SIDES = ["local", "aggregate"];
const MARGIN = 14; // above a plot, for the marks

/** The stretch of time on view, and who must hear when it changes. */
const view = { from: report.since, to: report.until, listeners: [] };
const plots = {};
let shown; // the series on view: its job, the windows' starts and each side's values, lows and highs

function zoom(from, to) {
  const whole = report.until - report.since;
  const length = Math.min(whole, Math.max(to - from, 6 * report.window));
  view.from = Math.round(Math.max(report.since, Math.min((from + to - length) / 2, report.until - length)));
  view.to = Math.round(view.from + length);
  choose(length === whole ? { from: null, to: null } : { from: view.from, to: view.to });
  for (const plot of Object.values(plots)) {
    plot.setCursor({ left: -10, top: -10 }); // it would come to stand on another window
    plot.setScale("x", { min: view.from, max: view.to });
  }
  view.listeners.forEach((listener) => listener());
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
  for (const anomaly of shown.series.anomalies) {
    const span = anomaly[side];
    if (span && isOnView(span)) {
      band(span, fills[anomaly.reach]);
      band(span, colour(anomaly.reach), 3 * devicePixelRatio);
    }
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
  return { width: byId("charts").clientWidth, height: height + (side === "aggregate" ? 36 : 0) };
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
      bind: { dblclick: () => () => zoom(report.since, report.until) },
    },
    hooks: {
      drawAxes: [(self) => shade(self, side)],
      setCursor: [(self) => dated && readOut(self.cursor.idx)],
      setSelect: [zoomToSelection],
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

/** All that is known of one window, in words. */
function readOut(index) {
  if (index == null) {
    byId("readout").textContent =
      `Showing ${time(view.from)} to ${time(view.to)}. Point at a window or tap it for its values and participants.`;
    return;
  }
  const start = shown.starts[index];
  const value = (side) => {
    const [amount, low, high] = shown[side].map((values) => values[index]);
    const round = (edge) => number(edge < 100 ? Number(edge.toPrecision(edge < 1 ? 5 : 2)) : Math.round(edge));
    return amount == null ? "no value" : number(amount) + (low == null ? "" : ` (normal: ${round(low)} to ${round(high)})`);
  };
  const run = shown.job.runs.find((each) => covers(each, start));
  const anomaly = shown.series.anomalies.find((each) => SIDES.some((side) => each[side] && covers(each[side], start)));
  byId("readout").replaceChildren(
    make("b", {}, time(start)),
    `: we had ${value("local")}${shown.series.own ? "" : `, everyone ${value("aggregate")}`}. `,
    anomaly ? `Unusual: ${REACHES[anomaly.reach]}. ` : "",
    run ? participation(shown.job, run) : "",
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
  shown = { series, job, starts, local: columns("local"), aggregate: columns("aggregate") };
  byId("choice").value = index;
  const none = shown.local[0].every((value) => value === null) ? " (no values of our own)" : "";
  byId("local-title").textContent = `Us: ${series.name}${none}`;
  byId("aggregate-title").textContent = series.own
    ? "Everyone together: nothing, since each member learns only its own"
    : `Everyone together: ${series.name}`;
  drawPlots();
}

const seriesId = (series) => report.jobs[series.job].name + "/" + series.name;

function chooseSeries(index) {
  choose({ series: seriesId(report.series[index]) });
  showSeries(index);
}

/** Shows a finding with as much again on each side, to compare it with. */
function showSpan(index, from, to) {
  const around = Math.max(to - from, 36 * report.window);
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
  queueMicrotask(() => {
    Object.values(plots).forEach((each) => each.setCursor({ left: each.valToPos(start, "x"), top: 0 }));
  });
}

function startCharts() {
  report.jobs.forEach((job, number) => {
    const options = report.series.flatMap((series, value) => {
      const found = series.anomalies.length ? ` (${series.anomalies.length} unusual)` : "";
      return series.job === number ? [make("option", { value }, series.name + found)] : [];
    });
    if (options.length) byId("choice").append(make("optgroup", { label: job.name }, options));
  });
  byId("choice").onchange = (event) => chooseSeries(Number(event.target.value));

  const cursor = () => shown.starts[plots.aggregate.cursor.idx];
  const actions = {
    all: () => zoom(report.since, report.until),
    week: () => zoom(report.until - 7 * 86400, report.until),
    day: () => zoom(report.until - 86400, report.until),
    closer: () => scale(0.5, cursor()),
    wider: () => scale(2),
    earlier: () => pan(-0.5),
    later: () => pan(0.5),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("week").hidden = report.until - report.since <= 7 * 86400;
  byId("day").hidden = report.until - report.since <= 86400;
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

  const wanted = report.series.findIndex((series) => seriesId(series) === chosen.get("series"));
  showSeries(wanted >= 0 ? wanted : (report.overview.cards.find((card) => card.chart)?.chart.series ?? 0));
  view.listeners.push(() => readOut(null));
  addEventListener("resize", () => SIDES.forEach((side) => plots[side].setSize(size(side))));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlots);
}
