// Draws the page from the report and the address, and again whenever either changes.

/** For each section: whether it has something to show, and how it is drawn. */
const SECTIONS = {
  attention: [() => true, showAttention],
  series: [() => report.series.length, showCharts],
  distributions: [() => report.distributions.length, showTraffic],
  events: [() => report.events.length, showKeys],
  rosters: [() => report.jobs.length, showRosters],
  jobs: [() => report.explanations.length, showJobs],
};

function showHeader() {
  const title = report.federation ? `${report.member} in ${report.federation}` : report.member;
  document.title = byId("title").textContent = "SEPIA report: " + title;
  byId("covered").textContent =
    (report.until ? `${time(report.since, true)} to ${time(report.until, true)}.` : "") +
    (report.made ? ` Made ${time(report.made, true)}.` : "") +
    (report.live ? " For older windows, run 'sepia report'." : "");
  for (const [id, text] of Object.entries({ notice: report.notice, stale: stale && `Not updated since ${time(report.made)}. ${stale}` })) {
    if (byId(id).textContent !== (text ?? "")) byId(id).textContent = text ?? ""; // or it is announced again
    byId(id).hidden = !text;
  }
  byId("method").textContent = report.method;
  if (![...byId("zone").options].some((option) => option.value === zone)) byId("zone").append(make("option", {}, zone));
  byId("zone").value = zone;
}

/** The focus and the section in sight stay where they are. */
function show() {
  const focused = document.activeElement;
  const anchor = scrollY > 0 && Object.keys(SECTIONS).map(byId).find((section) => section.getBoundingClientRect().bottom > innerHeight / 3);
  const top = anchor && anchor.getBoundingClientRect().top;
  chosen = new URLSearchParams(location.hash.slice(1));
  useZone(chosen.get("zone") === "own" ? ownZone : (chosen.get("zone") ?? "UTC")); // 1.0.0 wrote "own"
  readView();
  showHeader();
  for (const [id, [wanted, draw]] of Object.entries(SECTIONS)) {
    byId(id).hidden = byId("link " + id).hidden = !wanted();
    if (wanted()) draw();
  }
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
}

function startLinks() {
  for (const section of Object.keys(SECTIONS).map(byId)) {
    section.tabIndex = -1;
    // Not by the address, which holds the reader's choices.
    const onclick = (event) => {
      event.preventDefault();
      section.scrollIntoView();
      section.focus({ preventScroll: true });
    };
    byId("links").append(make("a", { id: "link " + section.id, href: "#" + section.id, onclick }, section.dataset.link));
  }
}

function startZones() {
  byId("zone").append(...[...new Set(["UTC", ownZone, ...Intl.supportedValuesOf("timeZone")])].map((name) => make("option", {}, name)));
  byId("zone").onchange = (event) => {
    choose({ zone: event.target.value });
    show();
  };
}

/** Paper cannot be unfolded, and is light whatever the screen is. */
function startPrinting() {
  addEventListener("beforeprint", () => {
    document.documentElement.classList.add("printing");
    show();
    document.querySelectorAll("details").forEach((each) => Object.assign(each, { ontoggle: null, open: true }));
  });
  addEventListener("afterprint", () => {
    document.documentElement.classList.remove("printing");
    show();
  });
}

startLinks();
startZones();
startCharts();
startKeys();
startPrinting();
if (report.live) startLive();
show();

const redraw = () => document.documentElement.classList.contains("printing") || show();
addEventListener("hashchange", show);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
// A phone also says "resize" when its address bar slides away.
let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width) redraw();
  width = innerWidth;
});
