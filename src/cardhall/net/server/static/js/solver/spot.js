// The solver's spot as the texts of its form: in the address, in a request and as a command.

/** @typedef {Record<string, string>} Texts */

/** @type {Texts} */
const EXAMPLE = {
  oop: "66+, A8s+, A5s-A4s, AJo+, K9s+, KQo, QTs+, JTs, 96s+, 85s+, 75s+, 65s, 54s",
  ip: "QQ-22, AQs-A2s, ATo+, K5s+, KJo+, Q8s+, J8s+, T7s+, 96s+, 86s+, 75s+, 64s+, 53s+",
  board: "Td 9d 6h Qc",
  pot: "200",
  stack: "900",
  bets: "50%, 100%",
  raises: "100%, allin",
};
const NUMBERS = ["pot", "stack", "max_raises", "allin_threshold", "rake", "rake_cap"];

/** @returns {{ texts: Texts, locks: string[], path: string[] | null }} With no path, it is unsolved. */
export function linked() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const { node, ...texts } = Object.fromEntries(parts);
  if (!("oop" in texts)) return { texts: EXAMPLE, locks: [], path: null };
  return { texts, locks: parts.getAll("lock"), path: node === undefined ? null : stepsOf(node) };
}

/** @param {string} path */
const stepsOf = (path) =>
  path
    .split(",")
    .map((step) => step.trim())
    .filter(Boolean);

/** @param {Texts} texts @param {string[] | null} path @param {string[]} locks */
export function linkTo(texts, path, locks = []) {
  const parts = new URLSearchParams(
    Object.entries(texts).filter(([name, text]) => text || name === "oop"),
  );
  for (const lock of locks) parts.append("lock", lock);
  if (path) parts.set("node", path.join(","));
  return `${location.origin}/solver#${parts}`;
}

/** The solve that a review's `cardhall solve` command asks for. @param {string} line */
export function linkToCommand(line) {
  const words = [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  const [oop, ip, ...flags] = words.slice(2);
  const pairs = flags.flatMap((flag, at) => (at % 2 ? [] : [[flag.slice(2), flags[at + 1]]]));
  const { node = "", lock: _, hands, ...texts } = Object.fromEntries(pairs);
  const locks = pairs.filter(([name]) => name === "lock").map(([, text]) => text);
  return `${linkTo({ oop, ip, ...texts }, stepsOf(node), locks)}&hand=${hands ?? ""}`;
}

/** The form, with the example's board and sizes. @param {LineSpot} spot */
export const linkToSpot = ({ oop, ip, pot, stack }) =>
  linkTo({ ...EXAMPLE, oop, ip, pot: `${pot}`, stack: `${stack}` }, null);

/** @param {Texts} texts @returns {Record<string, string | number>} */
export function argumentsOf({ oop, ip, board, bets, raises, leads, ...texts }) {
  const numbers = NUMBERS.filter((name) => texts[name]).map((name) => [name, Number(texts[name])]);
  const ranges = { oop: oop.trim() || "random", ip: ip.trim() || "random" };
  return {
    ...ranges,
    board,
    bets,
    raises,
    ...(leads && { leads }),
    ...Object.fromEntries(numbers),
  };
}

/** @param {Texts} texts @param {string[]} locks */
export function command(texts, locks) {
  /** @param {string | number} value */
  const word = (value) =>
    /^[\w.]+$/.test(String(value)) ? value : `"${String(value).replace(/["$`\\!]/g, "")}"`;
  const { oop, ip, ...options } = argumentsOf(texts);
  const flags = Object.entries(options).map(
    ([name, value]) => `--${name.replace("_", "-")} ${word(value)}`,
  );
  const locking = locks.map((lock) => `--lock ${word(lock)}`);
  return ["cardhall solve", word(oop), word(ip), ...flags, ...locking].join(" ");
}
