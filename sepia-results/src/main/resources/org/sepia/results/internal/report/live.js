// A live page fetches its content again and draws it in place, so all that the reader has set up stays.

const BUSY_MILLISECONDS = 3000;
const PATIENCE_MILLISECONDS = 30_000;

/** Why the page is no longer brought up to date, or null while it is. */
let stale = null;

async function refresh() {
  let fresh;
  try {
    const response = await fetch("report.json", { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
    if (!response.ok) throw new Error(response.statusText);
    fresh = await response.json();
  } catch {
    stale = "The input peer does not answer. The page keeps trying.";
    return showHeader();
  }
  if (fresh.script !== byId("report").dataset.script) return location.reload(); // the peer was upgraded
  const essence = (each) => JSON.stringify({ ...each, made: 0 });
  const changed = essence(fresh.report) !== essence(report);
  report = fresh.report;
  encodedColumn = (index) => fresh.columns[index];
  stale = null;
  if (changed) redraw();
  else showHeader();
}

function startLive() {
  let touched = -Infinity;
  let timer;
  let running = false;
  const tick = async () => {
    if (running) return;
    clearTimeout(timer);
    // Not under a finger or between two keys.
    const busy = performance.now() - touched < BUSY_MILLISECONDS;
    running = true;
    try {
      if (!busy && byId("refresh").checked) await refresh();
    } finally {
      running = false;
      timer = setTimeout(tick, busy ? BUSY_MILLISECONDS : interval());
    }
  };
  const interval = () => 1000 * Math.min(60, Math.max(5, report.window));
  for (const name of ["pointerdown", "pointermove", "keydown"]) {
    addEventListener(name, (event) => event.buttons !== 0 && (touched = performance.now()));
  }
  // A tab in the background and a sleeping phone run no timers.
  document.addEventListener("visibilitychange", () => document.hidden || tick());
  byId("refresh").onchange = () => {
    stale = byId("refresh").checked ? null : "Updates are paused.";
    touched = -Infinity;
    showHeader();
    tick();
  };
  byId("refreshing").hidden = false;
  timer = setTimeout(tick, interval());
}
