// Who took part. A run is a stretch of windows that ended alike: with the same members, or failed.

function participation(job, run) {
  const notes = [run.our_reason, run.new_terms && "The job's terms had changed, and the detector began anew."];
  if (run.failure) return ["No result: " + run.failure, ...notes].filter(Boolean).join(" ");
  const names = (indexes) => indexes.map((index) => job.members[index]).join(", ");
  const members = job.members.length - run.outside.length;
  const others = run.absent.filter((index) => job.members[index] !== report.member);
  const invalid = others.filter((index) => run.disqualified.includes(index));
  const silent = others.filter((index) => !invalid.includes(index));
  return [
    run.absent.length ? `${members - run.absent.length} of ${members} took part.` : `All ${members} took part.`,
    silent.length && `Without ${names(silent)}: the reason is not known here.`,
    invalid.length && `Without ${names(invalid)}: invalid input.`,
    others.length < run.absent.length && "Without us.",
    ...notes,
  ].filter(Boolean).join(" ");
}

/** One member's windows: a low bar where it took part, and a tall one where it did not. None before it joined. */
function paintStrip(canvas, runs, member) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = 16 * devicePixelRatio;
  const context = canvas.getContext("2d");
  const x = (instant) => Math.round(((instant - view.from) / (view.to - view.from)) * canvas.width);
  const paint = (fill, top, bottom, fits) => {
    context.fillStyle = fill;
    for (const run of runs.filter((each) => !each.outside.includes(member) && fits(each))) {
      const width = Math.max(2 * devicePixelRatio, x(run.to) - x(run.from));
      const left = Math.min(x(run.from), canvas.width - 2 * devicePixelRatio); // or the latest window falls off the end
      context.fillRect(left, top * canvas.height, width, (bottom - top) * canvas.height);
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
  const strips = job.members.map(() => make("canvas", { ariaHidden: "true" }));
  const rows = job.members.map((name, member) => {
    const computed = seconds((run) => !run.failure && !run.outside.includes(member));
    const membership = job.runs.filter((run) => !run.outside.includes(member));
    const dates = [
      membership[0] !== job.runs[0] && "joined " + time(membership[0].from),
      membership.at(-1) !== job.runs.at(-1) && "left " + time(membership.at(-1).to),
    ].filter(Boolean).join(", ");
    return make("tr", {},
      make("th", { scope: "row" }, make("bdi", {}, name), name === report.member ? tag("us", "us") : null,
        dates ? make("div", { className: "quiet" }, dates) : null),
      numeric("td", computed ? percent(1 - seconds((run) => run.absent.includes(member)) / computed) : "-"),
      make("td", {}, strips[member]));
  });
  const list = make("ul");
  const exceptions = runs.filter((run) => run.failure || run.absent.length || run.new_terms).reverse();
  const more = showSome("absences " + job.name, exceptions, 5, list, (run) =>
    make("li", {}, make("b", {}, time(run.from)), `${run.windows ? ", " + count(run.windows, "window") : ""}. ${participation(job, run)}`));
  const key = Object.entries({ present: "took part", absent: "absent", failed: "no result" });
  byId("members").append(
    make("div", { className: "card" },
      make("h3", {}, (jobs.length > 1 ? "Jobs " : "Job ") + jobs.map((each) => each.name).join(", ")),
      table("members", ["Member", numeric("th", "In results"), "Over time"], rows),
      make("ul", { className: "key quiet" }, key.map(([name, words]) => make("li", {}, make("i", { className: "swatch " + name }), words))),
      exceptions.length ? make("h4", {}, "Absences and failures, the latest first") : null, list, more));
  strips.forEach((canvas, member) => paintStrip(canvas, runs, member));
}

function showRosters() {
  // Jobs over the same data share a roster, and are shown once.
  const groups = new Map();
  for (const job of report.jobs) {
    const key = JSON.stringify([job.members, job.runs]);
    groups.set(key, [...(groups.get(key) ?? []), job]);
  }
  const follows = report.series.length ? " This follows the charts' zoom." : "";
  byId("roster-span").textContent = `From ${time(view.from)} to ${time(view.to)}.${follows}`;
  byId("members").replaceChildren();
  groups.forEach(showRoster);
}
