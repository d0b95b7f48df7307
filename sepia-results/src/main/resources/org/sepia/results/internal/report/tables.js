// The distributions and the revealed keys.

const MOST_BARS = 12;

const numeric = (tag, text) => make(tag, { className: "number" }, text);

/** Our shares beside everyone's, over the windows on view. */
function shares(distribution) {
  const { job, feature, unit, labels } = distribution;
  const title = make("h3", {}, `${unit[0].toUpperCase()}${unit.slice(1)} by ${feature} `, make("span", { className: "quiet" }, job));
  const extent = (windows) => `${time(windows[0].from)} to ${time(windows.at(-1).to)}`;
  const windows = distribution.windows.filter(isOnView);
  if (!windows.length) {
    return make("div", { className: "card" }, title,
      make("p", {}, `None for the time on view. This page has them from ${extent(distribution.windows)}.`));
  }
  const total = (side) => windows.reduce((sum, window) => sum + window[side], 0);
  const [ours, all] = SIDES.map(total);
  const parts = labels.map((label) => ({ label, local: 0, aggregate: 0 }));
  for (const { bins } of windows) {
    for (let i = 0; i < bins.length; i += 3) {
      parts[bins[i]].local += ours && bins[i + 1] / ours;
      parts[bins[i]].aggregate += all && bins[i + 2] / all;
    }
  }
  const larger = (part) => Math.max(part.local, part.aggregate);
  const top = parts.filter(larger).sort((a, b) => larger(b) - larger(a)).slice(0, MOST_BARS);
  const rest = (side) => top.reduce((left, part) => left - part[side], 1);
  const others = { label: "the rest", local: ours && rest("local"), aggregate: all && rest("aggregate") };
  if (larger(others) > 1e-9) top.push(others);
  const longest = Math.max(...top.map(larger));
  const bar = (part, className) => {
    const share = part < 1e-9 ? 0 : part;
    const fill = make("i", { className });
    fill.style.width = (100 * share) / longest + "%";
    return make("div", { className: "share" }, make("span", {}, percent(share)), make("div", {}, fill));
  };
  const rows = top.map((part) =>
    make("tr", {},
      make("th", { scope: "row" }, make("bdi", {}, part.label)),
      make("td", {}, ours ? bar(part.local, "us") : "-"),
      make("td", {}, bar(part.aggregate, "all"))));
  return make("div", { className: "card" }, title,
    make("p", { className: "quiet" }, extent(windows) + "."),
    table("shares", [make("td"), `Us (${brief(ours)})`, `Everyone (${brief(all)})`], rows));
}

function startDistributions() {
  view.listeners.push(() => byId("shares").replaceChildren(...report.distributions.map(shares)));
}

function keyTable({ job, protocol, from, to, rows }) {
  const wanted = byId("search").value.trim().toLowerCase();
  const matches = (row) => [row.key, ...row.reporters].some((text) => text.toLowerCase().includes(wanted));
  const found = rows.filter((row) => matches(row) && (row.ours || !byId("only-ours").checked));
  const order = byId("order").value;
  if (order) found.sort((a, b) => (b[order] ?? 0) - (a[order] ?? 0));

  const has = (field) => rows.some((row) => row[field] != null);
  const columns = [
    has("peers") && { name: "Networks", numeric: true, text: (row) => row.peers },
    has("weight") && { name: "Weight", numeric: true, text: (row) => row.weight },
    { name: "Our weight", numeric: true, text: (row) => (row.ours ? row.our_weight : null) },
    { name: "Windows", numeric: true, text: (row) => row.windows },
    { name: "First", text: (row) => time(row.first) },
    { name: "Last", text: (row) => time(row.last) },
    rows.some((row) => row.reporters.length) && { name: "Reported by", text: (row) => row.reporters.join(", ") },
  ].filter(Boolean);
  const cell = (row, column) => {
    const value = column.text(row);
    const element = column.numeric ? numeric("td", value == null ? null : number(value)) : make("td", {}, value);
    element.dataset.label = column.name;
    return element;
  };
  const list = table("keys", ["Key", ...columns.map(({ name, numeric: right }) => (right ? numeric("th", name) : name))], []);
  const more = make("button");
  showSome(found, 10, list.tBodies[0], more, (row) =>
    make("tr", {},
      make("th", { scope: "row" }, make("bdi", {}, row.key), row.ours ? make("span", { className: "tag us" }, "we reported it") : null),
      columns.map((column) => cell(row, column))));
  list.hidden = !found.length;
  const amount = found.length === rows.length ? count(rows.length, "key") : `${number(found.length)} of ${count(rows.length, "key")}`;
  const older = from > report.since ? " For older keys, make a report with --until." : "";
  const element = make("div", { className: "card" },
    make("h3", {}, job + " ", make("span", { className: "quiet" }, protocol)),
    make("p", { className: "quiet" }, `${amount} from ${time(from)} to ${time(to)}.${older}`), list, more);
  return { element, found: found.length };
}

function showKeys() {
  const tables = report.events.map(keyTable);
  byId("keys").replaceChildren(...tables.map((each) => each.element));
  byId("found").textContent = count(tables.reduce((sum, each) => sum + each.found, 0), "key");
}

function searchFor(key) {
  byId("search").value = key;
  byId("only-ours").checked = false;
  showKeys();
  byId("events").scrollIntoView();
  byId("search").focus({ preventScroll: true });
}

function startEvents() {
  for (const id of ["search", "only-ours", "order"]) byId(id).oninput = showKeys;
  showKeys();
}
