// The revealed keys: filtered as the address says, and handed on as a list or a table.

/** Each job's table, with the rows that the filters let through. */
function filteredKeys() {
  const { matches } = search(chosen.get("search") ?? "");
  const order = byId("order").value;
  return report.events.map((keys) => {
    const matching = keys.rows.filter(matches);
    const found = matching.filter((row) => (row.ours || !chosen.has("ours")) && (row.active || !chosen.has("active")));
    return { ...keys, matching, found: order ? found.sort((a, b) => (b[order] ?? 0) - (a[order] ?? 0)) : found };
  });
}

const ourPart = (row) => (row.ours ? "yes" : row.unknown ? "not known" : "no");

function keyTable({ job, protocol, from, to, threshold, partial, rows, matching, found }) {
  const has = (field) => rows.some((row) => row[field] != null);
  const columns = [
    { name: "We reported it", text: ourPart },
    has("peers") && { name: "Most networks", numeric: true, text: (row) => row.peers },
    has("weight") && { name: "Weight", numeric: true, text: (row) => row.weight },
    { name: "Our weight", numeric: true, text: (row) => (row.ours ? row.our_weight : null) },
    { name: "Windows", numeric: true, text: (row) => row.windows },
    { name: "First", text: (row) => time(row.first) },
    { name: "Last", text: (row) => [time(row.last), row.active ? tag("latest") : null] },
    rows.some((row) => row.reporters.length) && { name: "Reported by", text: (row) => row.reporters.join(", ") },
  ].filter(Boolean);
  const cell = (row, column) => {
    const value = column.text(row);
    const element = column.numeric ? numeric("td", value == null ? null : number(value)) : make("td", {}, value);
    element.dataset.label = column.name;
    return element;
  };
  const list = table("keys", ["Key", ...columns.map(({ name, numeric: right }) => (right ? numeric("th", name) : name))], []);
  const more = showSome("keys " + job, found, 10, list.tBodies[0], (row) =>
    make("tr", {}, rowHeading(row.key), columns.map((column) => cell(row, column))));
  list.hidden = !found.length;
  const amount = found.length === rows.length ? count(rows.length, "key") : `${number(found.length)} of ${count(rows.length, "key")}`;
  const filters = [
    chosen.has("search") && `matching ${chosen.get("search")}`, chosen.has("ours") && "reported by us", chosen.has("active") && "in the latest result",
  ].filter(Boolean).join(", ");
  const older = from > report.jobs.find((each) => each.name === job).runs[0].from ? " For older keys, see 'sepia sightings'." : "";
  const cut = partial ? " Some windows revealed more keys than this page holds; 'sepia results' has all." : "";
  const miss = matching.length
    ? `The other filters hide ${count(matching.length, "key")}.`
    : `${rows.length ? "No match, which does not mean that nobody saw it" : "No key was revealed"}. ${threshold}`;
  return make("div", { className: "card" },
    make("h3", {}, job + " ", make("span", { className: "quiet" }, protocol)),
    make("p", { className: "quiet" }, `${amount} from ${time(from)} to ${time(to)}${filters && ", " + filters}.${older}${cut}`),
    found.length ? null : make("p", { className: "miss" }, miss), list, more);
}

function showKeys() {
  // Setting the same text would move the caret.
  if (byId("search").value !== (chosen.get("search") ?? "")) byId("search").value = chosen.get("search") ?? "";
  for (const name of ["ours", "active"]) byId("only-" + name).checked = chosen.has(name);
  byId("order").value = chosen.get("order") ?? "";
  const tables = filteredKeys();
  const total = tables.reduce((sum, each) => sum + each.found.length, 0);
  byId("keys").replaceChildren(...tables.map(keyTable));
  byId("found").textContent = (!total && search(byId("search").value).problem) || count(total, "key");
  byId("copy").disabled = byId("download").disabled = !total;
}

function searchFor(key) {
  choose({ search: key, ours: null, active: null });
  showKeys();
  byId("events").scrollIntoView();
  byId("events").focus({ preventScroll: true });
}

/** Keys come from outsiders. None may add a line to a list, or start a formula in a spreadsheet. */
const inert = (text) => String(text)
  .replace(/[\p{Cc}\u2028\u2029]/gu, (control) => "\\u" + control.charCodeAt(0).toString(16).padStart(4, "0"))
  .replace(/(^|[;,])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])/g, "$1'");

async function copyKeys() {
  const keys = new Set(filteredKeys().flatMap(({ found }) => found.map((row) => inert(row.key) + "\n")));
  try {
    await navigator.clipboard.writeText([...keys].join(""));
    byId("found").textContent = `Copied ${count(keys.size, "key")}.`;
  } catch {
    byId("found").textContent = "The browser did not allow copying. Use Download.";
  }
}

function downloadKeys() {
  const stamp = (seconds) => new Date(seconds * 1000).toISOString().replace(".000", "");
  const lines = [
    ["job", "key", "first", "last", "windows", "peers", "weight", "ours", "our_weight", "reporters", "version"],
    ...filteredKeys().flatMap(({ job, found }) => found.map((row) => [
      job, row.key, stamp(row.first), stamp(row.last), row.windows, row.peers, row.weight,
      ourPart(row), row.ours ? row.our_weight : null, row.reporters.join(" "), 1,
    ])),
  ];
  const csv = lines.map((line) => line.map((cell) => `"${inert(cell ?? "").replaceAll('"', '""')}"`).join(",") + "\n");
  const href = URL.createObjectURL(new Blob(csv, { type: "text/csv;charset=utf-8" }));
  make("a", { href, download: "sepia-keys.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function startKeys() {
  for (const id of ["search", "only-ours", "only-active", "order"]) {
    byId(id).oninput = () => {
      const [ours, active] = ["ours", "active"].map((name) => (byId("only-" + name).checked ? 1 : null));
      choose({ search: byId("search").value, ours, active, order: byId("order").value });
      showKeys();
    };
  }
  byId("copy").onclick = copyKeys;
  byId("download").onclick = downloadKeys;
}
