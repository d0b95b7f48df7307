// Who took part. A run is a stretch of windows that ended alike: with the same members, or failed.

function participation(job, run) {
  const terms = run.new_terms ? " The job's terms had changed, and the detector began anew." : "";
  if (run.failure) return `No result: ${run.failure}${terms}`;
  const absent = run.absent.map((index) => job.members[index] + (run.disqualified.includes(index) ? " (invalid input)" : ""));
  return absent.length
    ? `${job.members.length - absent.length} of ${job.members.length} took part; without ${absent.join(", ")}.${terms}`
    : `All ${job.members.length} took part.${terms}`;
}

/** One member's windows: a low bar where it took part, and a tall one where it did not. */
function paintStrip(canvas, runs, member) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = 16 * devicePixelRatio;
  const context = canvas.getContext("2d");
  const x = (instant) => Math.round(((instant - view.from) / (view.to - view.from)) * canvas.width);
  const paint = (fill, top, bottom, fits) => {
    context.fillStyle = fill;
    for (const run of runs.filter(fits)) {
      const width = Math.max(2 * devicePixelRatio, x(run.to) - x(run.from));
      context.fillRect(x(run.from), top * canvas.height, width, (bottom - top) * canvas.height);
    }
  };
  paint(colour("present"), 0.35, 0.65, (run) => !run.failure && !run.absent.includes(member));
  paint(hatching(context, "quiet", 0), 0, 1, (run) => run.failure);
  paint(colour("local"), 0, 1, (run) => run.absent.includes(member));
}

function showRoster(jobs) {
  const job = jobs[0];
  const runs = job.runs.filter(isOnView);
  const seconds = (fits) =>
    runs.filter(fits).reduce((sum, run) => sum + Math.min(run.to, view.to) - Math.max(run.from, view.from), 0);
  const computed = seconds((run) => !run.failure);
  const strips = job.members.map(() => make("canvas", { ariaHidden: "true" }));
  const rows = job.members.map((name, member) =>
    make("tr", {},
      make("th", { scope: "row" }, make("bdi", {}, name), name === report.member ? make("span", { className: "tag us" }, "us") : null),
      make("td", { className: "number" }, computed ? percent(1 - seconds((run) => run.absent.includes(member)) / computed) : "-"),
      make("td", {}, strips[member])));
  const list = make("ul");
  const more = make("button");
  const exceptions = runs.filter((run) => run.failure || run.absent.length || run.new_terms).reverse();
  showSome(exceptions, 5, list, more, (run) =>
    make("li", {}, make("b", {}, time(run.from)), `${run.windows ? ", " + count(run.windows, "window") : ""}. ${participation(job, run)}`));
  const key = Object.entries({ present: "took part", absent: "absent", failed: "no result" });
  byId("members").append(
    make("div", { className: "card" },
      make("h3", {}, (jobs.length > 1 ? "Jobs " : "Job ") + jobs.map((each) => each.name).join(", ")),
      table("members", ["Member", make("th", { className: "number" }, "In results"), "Over time"], rows),
      make("ul", { className: "key quiet" }, key.map(([name, words]) => make("li", {}, make("i", { className: "swatch " + name }), words))),
      exceptions.length ? make("h4", {}, "Absences and failures, the latest first") : null, list, more));
  strips.forEach((canvas, member) => paintStrip(canvas, runs, member));
}

function startRosters() {
  // Jobs over the same data share a roster, and are shown once.
  const groups = new Map();
  for (const job of report.jobs) {
    const key = JSON.stringify([job.members, job.runs]);
    groups.set(key, [...(groups.get(key) ?? []), job]);
  }
  const show = () => {
    const follows = report.series.length ? " This follows the charts' zoom." : "";
    byId("roster-span").textContent = `From ${time(view.from)} to ${time(view.to)}.${follows}`;
    byId("members").replaceChildren();
    groups.forEach(showRoster);
  };
  view.listeners.push(show);
  // A phone also says "resize" when its address bar slides away.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth !== width) show();
    width = innerWidth;
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
}
