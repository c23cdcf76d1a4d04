// How a hand ended, in words: who won each pot, and why.

import { h } from "/static/js/lib/dom.js";
import { listed, money } from "/static/js/lib/words.js";

/** @typedef {MadeHand & { seat: number }} Shown */

const MOST_POTS_TOLD_APART = 3;
const RANKS = "23456789TJQKA";
const RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split(" ");
/** How a description starts, and how many cards make such a hand before any kicker. @type {[string, number][]} */
const CATEGORIES = [
  ["", 1],
  ["a pair", 2],
  ["two pair", 4],
  ["three ", 3],
  ["a straight", 5],
  ["a flush", 1],
  ["a full house", 5],
  ["four ", 4],
  ["a royal flush", 5],
];

/** @param {Shown} hand */
const category = ({ description }) => CATEGORIES.findLast(([text]) => description.startsWith(text));

/** @param {Shown} winner @param {Shown | undefined} next */
function kickerWords(winner, next) {
  const kind = category(winner);
  if (!kind || !next || kind !== category(next)) return "";
  const place = winner.best.findIndex(([rank], at) => rank !== next.best[at][0]);
  if (place < kind[1]) return "";
  const [high, low] = [winner, next].map(({ best }) => RANK_NAMES[RANKS.indexOf(best[place][0])]);
  return ` The ${high} ${winner.description.includes("flush") ? "" : "kicker "}beats the ${low}.`;
}

/** Each pot with its winners. Null unless they account for just what the server paid. @param {PokerView} view */
function potResults(view) {
  const paid = view.payoffs.map((net, seat) => net + view.committed[seat]);
  /** @param {Shown[]} hands @param {number} chips */
  const share = (hands, chips) => {
    hands.sort((one, other) => other.score - one.score);
    const winners = hands.filter((hand) => hand.score === hands[0].score);
    for (const { seat } of winners) paid[seat] -= chips / winners.length;
    return { chips, winners, next: hands.at(winners.length) };
  };
  const results = view.pots.flatMap(({ chips, seats }, pot) => {
    const highs = view.showdown.filter(({ seat }) => seats.includes(seat));
    const lows = highs.flatMap(({ seat, low }) => (low ? { ...low, seat } : []));
    const half = lows.length ? Math.floor(chips / 2) : 0;
    const high = { ...share(highs, chips - half), pot, half: half ? "high" : "" };
    return half ? [high, { ...share(lows, half), next: undefined, pot, half: "low" }] : high;
  });
  const oddChips = results.reduce((sum, { chips, winners }) => sum + (chips % winners.length), 0);
  return paid.every((left) => Math.abs(left) <= oddChips + 1e-6) ? results : null;
}

/** The cards of each hand that took chips at a showdown. @param {PokerView} view */
export function winningCards(view) {
  const won = view.showdown.filter(({ seat }) => takers(view).includes(seat));
  const hands = won.length ? (potResults(view)?.flatMap(({ winners }) => winners) ?? won) : [];
  return hands.flatMap((hand) => hand.best);
}

/** @param {PokerView} view @returns {number[]} The seats that took chips. */
function takers({ events, payoffs }) {
  const won = events.flatMap(({ kind, seat }) => (kind === "win" && seat !== null ? seat : []));
  return won.length ? won : [...payoffs.keys()].filter((seat) => payoffs[seat] > 0);
}

/** @param {Scene<PokerView>} scene */
export function outcome({ view, names, chipsPerUnit = 1 }) {
  const seats = takers(view);
  const results = seats.length && view.showdown.length ? potResults(view) : null;
  /** @param {number[]} who @param {string} words */
  const line = (who, words) =>
    h("p", {}, h("bdi", {}, listed(who.map((seat) => names[seat]))), ` ${words}`);

  // Of many pots, those that the same hands win share a line.
  const many = view.pots.length > MOST_POTS_TOLD_APART;
  const groups = new Map();
  for (const result of results ?? []) {
    const key = many ? `${result.half} ${result.winners.map(({ seat }) => seat)}` : result;
    const group = groups.get(key);
    groups.set(
      key,
      group
        ? { ...group, chips: group.chips + result.chips, count: group.count + 1 }
        : { ...result, count: 1 },
    );
  }
  /** @type {(NonNullable<typeof results>[number] & { count: number })[]} */
  const told = [...groups.values()];
  const byPot = told.map(({ chips, winners, next, pot, half, count }) => {
    const side = view.pots.length > 2 ? `side pot ${pot}` : "the side pot";
    const name =
      count > 1 ? `${count} pots` : view.pots.length > 1 && (pot ? side : "the main pot");
    const size = money(chips, chipsPerUnit);
    const whole = name ? `${name}${count > 1 ? `, ${size} in all,` : ` of ${size}`}` : size;
    const part = half ? `the ${half} half${name ? ` of ${name}` : ""}, ${size},` : whole;
    const prize = `${winners.length > 1 ? "split" : "wins"} ${part}`;
    return line(
      winners.map(({ seat }) => seat),
      `${prize} with ${winners[0].description}.${kickerWords(winners[0], next)}`,
    );
  });
  // With no showdown; or in a record with rake, a mucked winner or a second board.
  const bySeat = seats.map((seat) => {
    const win = view.events.find((event) => event.kind === "win" && event.seat === seat);
    const hand = view.showdown.find((each) => each.seat === seat);
    const words = win?.text ?? `gains ${money(view.payoffs[seat], chipsPerUnit)}`;
    if (view.in_hand.length === 1) return line([seat], `${words}: everyone else folded.`);
    return line([seat], `${words}${hand ? ` with ${hand.description}` : ""}.`);
  });
  return h("div", "outcome", results ? byPot : bySeat);
}
