// The page's data, and how it becomes text. Nothing here or elsewhere parses a string as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);

/** What the reader has chosen. It is kept in the address, so that it outlasts a reload. */
const chosen = new URLSearchParams(location.hash.slice(1));

function choose(choices) {
  for (const [name, value] of Object.entries(choices)) {
    if (value === null) chosen.delete(name);
    else chosen.set(name, value);
  }
  history.replaceState(null, "", "#" + chosen);
}

/** An element with some properties. A child that is a string becomes a text node. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child != null));
  return element;
}

/** A column of numbers, null where there is none. One that is too short is of the latest windows. */
function column(index, length) {
  const text = atob(byId("column-" + index).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const floats = new DataView(bytes.buffer);
  const values = new Array(length).fill(null);
  for (let i = length - bytes.length / 4, at = 0; i < length; i++, at += 4) {
    const value = floats.getFloat32(at);
    if (Number.isFinite(value)) values[i] = value;
  }
  return values;
}

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const zone = chosen.get("zone") === "own" ? ownZone : "UTC";
const calendar = new Intl.DateTimeFormat("en-GB", {
  timeZone: zone, timeZoneName: "short", hourCycle: "h23", weekday: "short",
  year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit",
});

function fields(seconds) {
  return Object.fromEntries(calendar.formatToParts(seconds * 1000).map((part) => [part.type, part.value]));
}

const lastYear = fields(report.until - 1).year;

/** Such as "Thu 16 Aug 09:05 UTC", with the year if it is not the one in which the report ends. */
function time(seconds, withYear = false) {
  const at = fields(seconds);
  const year = withYear || at.year !== lastYear ? " " + at.year : "";
  const clock = `${at.hour}:${at.minute}${at.second === "00" ? "" : ":" + at.second}`;
  return `${at.weekday} ${at.day} ${at.month}${year} ${clock} ${at.timeZoneName}`;
}

/** A sentence arrives in pieces, of which the numbers are times. */
const sentence = (pieces) => pieces.map((piece) => (typeof piece === "number" ? time(piece) : piece)).join("");

const inFull = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const inShort = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const brief = (value) => inShort.format(value).replace("K", "k").replace("B", "G");
const number = (value) => (Math.abs(value) < 1e6 ? inFull.format(value) : brief(value));
const count = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

/** Never rounds a part to nothing or to the whole. */
function percent(part) {
  if (part > 0 && part < 0.001) return "<0.1%";
  if (part < 1 && part > 0.999) return ">99.9%";
  return (100 * part).toFixed(part === 0 || part === 1 ? 0 : 1) + "%";
}

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name);

function table(className, headings, rows) {
  const cells = headings.map((heading) => (heading instanceof Node ? heading : make("th", {}, heading)));
  return make("table", { className }, make("thead", {}, make("tr", {}, cells)), make("tbody", {}, rows));
}

/** Shows the first few items, and more each time that the button is pressed. */
function showSome(items, first, holder, button, render) {
  let shown = 0;
  const show = (more) => {
    holder.append(...items.slice(shown, shown + more).map(render));
    shown += more;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  holder.replaceChildren();
  button.onclick = () => show(50);
  show(first);
}
