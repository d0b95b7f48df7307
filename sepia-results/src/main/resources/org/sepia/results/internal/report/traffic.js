// What the traffic is made of, and which parts of it grew.

const MOST_BARS = 12;

const rowHeading = (label, ...rest) => make("th", { scope: "row" }, make("bdi", {}, label), ...rest);

/** Our shares beside everyone's, on one scale. What an anomaly is about is listed however small. */
function shares({ labels, named, unit }, windows) {
  const total = (side) => windows.reduce((sum, window) => sum + window[side], 0);
  const [ours, all] = SIDES.map(total);
  const parts = labels.map((label) => ({ label, local: 0, aggregate: 0 }));
  for (const { bins } of windows) {
    for (let i = 0; i < bins.length; i += 3) {
      parts[bins[i]].local += ours && bins[i + 1] / ours;
      parts[bins[i]].aggregate += all && bins[i + 2] / all;
    }
  }
  const unusual = new Set(named.filter(isOnView).map((each) => each.label));
  const larger = (part) => Math.max(part.local, part.aggregate);
  const top = parts.sort((a, b) => larger(b) - larger(a))
    .filter((part, rank) => (rank < MOST_BARS && larger(part)) || unusual.has(part.label));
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
      rowHeading(part.label, unusual.has(part.label) ? tag("anomaly") : null),
      make("td", {}, ours ? bar(part.local, "us") : "-"),
      make("td", {}, bar(part.aggregate, "all"))));
  const amount = (sum) => `${brief(sum)} ${unit}`;
  return table("shares", [make("td"), `Us (${ours ? amount(ours) : "no values"})`, `Everyone (${amount(all)})`], rows);
}

/** Each position that was far above its usual, over the windows in which it was. The latest come first. */
function growth(distribution, windows) {
  const views = ["LOCAL", "AGGREGATE"];
  const compared = views.map((each) => windows.some((window) => window.compared.includes(each)));
  if (!compared.includes(true)) return [make("p", { className: "quiet" }, "Not known: this page has no earlier day to compare with.")];
  const parts = new Map();
  for (const window of windows) {
    for (const { label, view: side, value, usual, bound } of window.grown) {
      if (!parts.has(label)) parts.set(label, { label, excess: 0 });
      const part = parts.get(label);
      const sum = (part[side] ??= { value: 0, usual: 0, windows: 0, bound: false });
      sum.value += value;
      sum.usual += usual;
      sum.windows++;
      sum.bound ||= bound;
      part.excess += (value - usual) / window[side.toLowerCase()];
      part.latest = sum.latest = window === distribution.windows.at(-1);
    }
  }
  if (!parts.size) return [make("p", { className: "quiet" }, "Nothing reached twice its usual in the windows that could be compared.")];
  const cell = (sum, side) => {
    if (!sum) return make("td", { className: "quiet" }, compared[side] ? "-" : "not known");
    const ratio = sum.value / sum.usual;
    const rounded = ratio < 10 ? Math.floor(10 * ratio) / 10 : Math.floor(ratio); // down, as it may be a lower bound
    const times = sum.usual ? `${sum.bound ? "\u2265 " : ""}${number(rounded)}\u00d7` : "up from 0";
    return make("td", {}, make("b", {}, times), " in " + count(sum.windows, "window"), sum.latest ? tag("latest") : null);
  };
  const list = table("growth", [make("td"), "Us", "Everyone"], []);
  const sorted = [...parts.values()].sort((a, b) => b.latest - a.latest || b.excess - a.excess);
  return [list, showSome("growth " + distribution.job, sorted, 5, list.tBodies[0], (part) =>
    make("tr", {}, rowHeading(part.label), views.map((side, index) => cell(part[side], index))))];
}

function trafficCard(distribution) {
  const { job, feature, unit } = distribution;
  const title = make("h3", {}, `${unit[0].toUpperCase()}${unit.slice(1)} by ${feature} `, make("span", { className: "quiet" }, job));
  const extent = (windows) => `${time(windows[0].from)} to ${time(windows.at(-1).to)}`;
  const windows = distribution.windows.filter(isOnView);
  if (!windows.length) {
    return make("div", { className: "card" }, title,
      make("p", {}, `None for the time on view. This page has them from ${extent(distribution.windows)}.`));
  }
  return make("div", { className: "card" }, title,
    make("p", { className: "quiet" }, extent(windows) + "."),
    make("h4", {}, "Grown against the same time on earlier days"), growth(distribution, windows),
    make("h4", {}, "Shares"), shares(distribution, windows));
}

function showTraffic() {
  byId("shares").replaceChildren(...report.distributions.map(trafficCard));
}
