// Which keys a search finds. An address is a number, so 192.0.2.1 does not find 192.0.2.10.

/** The parts of an IPv6 address, by the browser's own parser, or null. */
function groups(text) {
  try {
    const [left, right] = new URL(`http://[${text}]`).hostname.slice(1, -1).split("::").map((half) => (half ? half.split(":") : []));
    return right ? [...left, ...Array(8 - left.length - right.length).fill("0"), ...right] : left;
  } catch {
    return null;
  }
}

/** An address, a prefix or an address with a port, as its leading bits and its port; or null. */
function network(text) {
  const [, host, port] = /^([\d.]+):(\d{1,5})$/.exec(text) ?? /^\[([\da-f:.]+)\]:(\d{1,5})$/.exec(text) ?? [text, text];
  const [, address, length] = /^([\da-f:.]+)(?:\/(\d{1,3}))?$/.exec(host) ?? [];
  const bits = /^\d{1,3}(\.\d{1,3}){3}$/.test(address)
    ? address.split(".").map((octet) => Number(octet).toString(2).padStart(8, "0")).join("")
    : address?.includes(":") && groups(address)?.map((group) => parseInt(group, 16).toString(2).padStart(16, "0")).join("");
  if (!bits || ![32, 128].includes(bits.length) || length > bits.length) return null;
  return { size: bits.length, bits: bits.slice(0, length), port };
}

/** The first whole octets or groups of an address, such as 203.0.113 or 2001:db8, stand for their prefix. */
function beginning(text) {
  const parts = text.split(/[.:]/).filter(Boolean);
  if (/^(\d+\.){1,2}(\d+\.?)?$/.test(text)) return network(`${[...parts, 0, 0, 0].slice(0, 4).join(".")}/${8 * parts.length}`);
  return /^([\da-f]+:)+[\da-f]*$/.test(text) ? network(`${parts.join(":")}::/${16 * parts.length}`) : null;
}

const networks = new WeakMap(); // by row, so that no key is parsed again for each letter typed
const overlap = (a, b) => a?.size === b.size && (a.bits.startsWith(b.bits) || b.bits.startsWith(a.bits));

/** A test of a key's row, and what is wrong with the search if anything is. */
function search(typed) {
  const text = typed.trim().toLowerCase();
  const plain = text.replace(/\[([.:])\]/g, "$1"); // as advisories write addresses and names
  const wanted = network(plain) ?? beginning(plain);
  const isNumber = /^\d+$/.test(plain);
  const matches = (row) => {
    const key = row.key.toLowerCase();
    if (!text || key === text || row.reporters.some((name) => name.toLowerCase() === text)) return true;
    if (!networks.has(row)) networks.set(row, network(key));
    const own = networks.get(row);
    if (own) return wanted ? overlap(own, wanted) && (!wanted.port || wanted.port === own.port) : own.port === plain;
    // Text, such as a URL, may hold an address.
    if (wanted?.size === 32) return (key.match(/\d+(\.\d+){3,}/g) ?? []).some((each) => overlap(network(each), wanted));
    return !isNumber && key.includes(plain);
  };
  const mistaken = !wanted && /^(\d+\.[\d.]*|[\da-f]*:[\da-f:]*)(\/\d*)?$/.test(plain);
  return { matches, problem: mistaken ? "That is not a valid address or prefix." : null };
}
