// The page's data, and how it becomes text. Nothing here or elsewhere parses a string as markup.

const byId = (id) => document.getElementById(id);
let report = JSON.parse(byId("report").textContent);

/** A column in Base64. A live page replaces this along with the report. */
let encodedColumn = (index) => byId("column-" + index).textContent;

/** What the reader has chosen. It is kept in the address, so that it outlasts a reload. */
let chosen;

function choose(choices) {
  for (const [name, value] of Object.entries(choices)) {
    if (value === null || value === "") chosen.delete(name);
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
  const text = atob(encodedColumn(index));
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
let zone, calendar, lastYear;

/** By its name, such as Europe/Zurich. One that this browser does not know becomes UTC. */
function useZone(name) {
  try {
    calendar = new Intl.DateTimeFormat("en-GB", {
      timeZone: name, timeZoneName: "short", hourCycle: "h23", weekday: "short",
      year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit",
    });
    zone = name;
    lastYear = fields(report.until - 1).year;
  } catch (error) {
    if (name === "UTC") throw error;
    useZone("UTC");
  }
}

function fields(seconds) {
  return Object.fromEntries(calendar.formatToParts(seconds * 1000).map((part) => [part.type, part.value]));
}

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

const numeric = (tag, text) => make(tag, { className: "number" }, text);

/** A word beside a name. It is left out when the name is copied. */
function tag(text, className = "") {
  const spaced = document.createDocumentFragment();
  spaced.append(" ", make("span", { className: "tag " + className }, text));
  return spaced;
}

/** By name, what the reader has unfolded. It stays so when the page is drawn again. */
const unfolded = new Map();

/** Puts the first few items in a holder, and returns the button that adds more. */
function showSome(name, items, first, holder, render) {
  const button = make("button", { id: "more " + name, className: "more" });
  let shown = 0;
  const show = (length) => {
    holder.append(...items.slice(shown, length).map((item, index) => render(item, shown + index)));
    shown = length;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  button.onclick = () => {
    const next = shown;
    unfolded.set(button.id, shown + 50);
    show(shown + 50);
    if (button.hidden) Object.assign(holder.children[next], { tabIndex: -1 }).focus({ preventScroll: true });
  };
  holder.replaceChildren();
  show(unfolded.get(button.id) ?? first);
  return button;
}

function folded(name, className, summary, ...children) {
  const ontoggle = (event) => unfolded.set(name, event.target.open);
  return make("details", { className, open: unfolded.get(name) === true, ontoggle },
    make("summary", { id: "summary " + name }, summary), ...children);
}
