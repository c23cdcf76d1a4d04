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

/** @returns {{ texts: Texts, path: string[] | null }} Without a path, it is yet to be solved. */
export function linked() {
  const { node, ...texts } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!("oop" in texts)) return { texts: EXAMPLE, path: null };
  return { texts, path: node?.split(",").filter(Boolean) ?? null };
}

/** @param {Texts} texts @param {string[] | null} path */
export function linkTo(texts, path) {
  const parts = new URLSearchParams(
    Object.entries(texts).filter(([name, text]) => text || name === "oop"),
  );
  if (path) parts.set("node", path.join(","));
  return `${location.origin}/solver#${parts}`;
}

/** The form, with the example's board and sizes. @param {LineSpot} spot */
export const linkToSpot = ({ oop, ip, pot, stack }) =>
  linkTo({ ...EXAMPLE, oop, ip, pot: `${pot}`, stack: `${stack}` }, null);

/** @param {Texts} texts @returns {Record<string, string | number>} */
export function argumentsOf({ oop, ip, board, bets, raises, ...texts }) {
  const numbers = NUMBERS.filter((name) => texts[name]).map((name) => [name, Number(texts[name])]);
  const ranges = { oop: oop.trim() || "random", ip: ip.trim() || "random" };
  return { ...ranges, board, bets, raises, ...Object.fromEntries(numbers) };
}

/** @param {Texts} texts */
export function command(texts) {
  /** @param {string | number} value */
  const word = (value) =>
    /^[\w.]+$/.test(String(value)) ? value : `"${String(value).replace(/["$`\\!]/g, "")}"`;
  const { oop, ip, ...options } = argumentsOf(texts);
  const flags = Object.entries(options).map(
    ([name, value]) => `--${name.replace("_", "-")} ${word(value)}`,
  );
  return ["cardhall solve", word(oop), word(ip), ...flags].join(" ");
}
