// The opening, the jobs' explanations, and the start of every section that has something to show.

const IDLE_MILLISECONDS = 60_000;

function card({ heading, reach, ongoing, story, aside, chart, key }) {
  const button = chart
    ? make("button", { onclick: () => showSpan(chart.series, chart.from, chart.to) }, "Show chart")
    : make("button", { onclick: () => searchFor(key) }, "Show key");
  button.ariaLabel = `${button.textContent}: ${heading}`;
  const [when, ...rest] = story.map(sentence);
  return make("article", { className: `card finding ${reach ?? "seen"}` },
    make("h3", {}, heading, ongoing ? make("span", { className: "tag" }, "ongoing") : null),
    make("p", {}, chart ? make("b", {}, when) : when),
    rest.map((line) => make("p", {}, line)),
    make("div", { className: "split" }, make("span", { className: "quiet" }, aside), button));
}

function startAttention() {
  const { verdict, troubles, cards } = report.overview;
  const [now, ...rest] = verdict.map(sentence);
  byId("verdict").append(make("b", {}, now), " " + rest.join(" "));
  byId("troubles").append(...troubles.map((trouble) => make("p", { className: "notice" }, sentence(trouble))));
  showSome(cards, innerWidth < 1100 ? 4 : 6, byId("findings"), byId("more-findings"), card);
}

function startJobs() {
  const approval = { true: ", approved by us", false: ", not approved by us" };
  for (const { job, edition, approved, parts, terms } of report.explanations) {
    byId("explanations").append(
      make("details", { className: "card" },
        make("summary", {}, job + " ", make("span", { className: "quiet" }, `${terms.protocol}, edition ${edition}${approval[approved] ?? ""}`)),
        parts.flatMap(({ heading, paragraphs }) => [
          make("h4", {}, heading),
          make("ul", {}, paragraphs.map((paragraph) => make("li", {}, paragraph))),
        ]),
        make("h4", {}, "The exact terms"),
        make("p", {}, Object.entries(terms).map(([name, value]) => `${name}: ${value}`).join("; "))));
  }
}

function reloadWhenIdle() {
  let timer;
  const wait = () => {
    clearTimeout(timer);
    const reading = () => byId("search").value || document.querySelector("details[open]");
    timer = setTimeout(() => (byId("reload").checked && !reading() ? location.reload() : wait()), IDLE_MILLISECONDS);
  };
  for (const event of ["pointermove", "pointerdown", "keydown", "scroll"]) addEventListener(event, wait);
  byId("reloading").hidden = false;
  wait();
}

function startHeader() {
  const title = report.federation ? `${report.member} in ${report.federation}` : report.member;
  document.title = byId("title").textContent = "SEPIA report: " + title;
  byId("covered").textContent =
    (report.jobs.length ? `${time(report.since, true)} to ${time(report.until, true)}.` : "") +
    (report.made ? ` Made ${time(report.made, true)}.` : "") +
    (report.live ? " For older windows, run 'sepia report'." : "");
  byId("notice").textContent = report.notice ?? "";
  byId("notice").hidden = !report.notice;
  byId("method").textContent = report.method;
  byId("zone").append(make("option", { value: "" }, "UTC"));
  if (ownZone !== "UTC") byId("zone").append(make("option", { value: "own", selected: zone === ownZone }, ownZone));
  byId("zone").onchange = (event) => {
    choose({ zone: event.target.value || null });
    location.reload();
  };
  if (report.live) reloadWhenIdle();
}

function startSection(id, wanted, start) {
  if (!wanted) return;
  const section = byId(id);
  section.hidden = false;
  section.tabIndex = -1;
  // Not by the address, which holds the reader's choices.
  const onclick = (event) => {
    event.preventDefault();
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  };
  byId("links").append(make("a", { href: "#" + id, onclick }, section.dataset.link));
  start();
}

startHeader();
startSection("attention", true, startAttention);
startSection("series", report.series.length, startCharts);
startSection("distributions", report.distributions.length, startDistributions);
startSection("events", report.events.length, startEvents);
startSection("rosters", report.jobs.length, startRosters);
startSection("jobs", report.explanations.length, startJobs);
zoom(Number(chosen.get("from")) || report.since, Number(chosen.get("to")) || report.until);
