// How a hand ended, in words: who won each pot, and why.

import { h } from "/static/js/lib/dom.js";
import { listed, money } from "/static/js/lib/words.js";

/** @typedef {PokerView["showdown"][number]} Shown */

const RANKS = "23456789TJQKA";
const RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split(" ");
/** How a description starts, worst first, and how many cards make the hand before any kicker. @type {[string, number][]} */
const CATEGORIES = [
  ["", 1],
  ["a pair", 2],
  ["two pair", 4],
  ["three ", 3],
  ["a straight,", 5],
  ["a flush", 1],
  ["a full house", 5],
  ["four ", 4],
  ["a straight flush", 5],
  ["a royal flush", 5],
];

/** The category, then the five ranks. @param {Shown} hand */
const strength = ({ description, best }) => [
  CATEGORIES.findLastIndex(([start]) => description.startsWith(start)),
  ...best.map(([rank]) => RANKS.indexOf(rank)),
];

/** Where two strengths first differ; −1 for a tie. @param {Shown} one @param {Shown} other */
const difference = (one, other) =>
  strength(one).findIndex((value, place) => value !== strength(other)[place]);

/** @param {Shown} one @param {Shown} other */
function bestFirst(one, other) {
  const place = difference(one, other);
  return place < 0 ? 0 : strength(other)[place] - strength(one)[place];
}

/** @param {Shown} winner @param {Shown | undefined} next */
function kickerWords(winner, next) {
  if (!next) return "";
  const [place, won] = [difference(winner, next), strength(winner)];
  if (place <= CATEGORIES[won[0]][1]) return "";
  const [high, low] = [won, strength(next)].map((each) => RANK_NAMES[each[place]]);
  return ` The ${high} ${winner.description.includes("flush") ? "" : "kicker "}beats the ${low}.`;
}

/** Each pot with its winners. Null unless they account for just what the server paid. @param {PokerView} view */
function potResults(view) {
  const paid = view.payoffs.map((net, seat) => net + view.committed[seat]);
  const results = view.pots.map(({ chips, seats }) => {
    const hands = view.showdown.filter(({ seat }) => seats.includes(seat)).toSorted(bestFirst);
    const winners = hands.filter((hand) => difference(hand, hands[0]) < 0);
    for (const { seat } of winners) paid[seat] -= chips / winners.length;
    return { chips, winners, next: hands.at(winners.length) };
  });
  const oddChips = results.reduce((sum, { chips, winners }) => sum + (chips % winners.length), 0);
  return paid.every((left) => Math.abs(left) <= oddChips + 1e-6) ? results : null;
}

/** @param {PokerView} view @returns {number[]} The seats that took chips. */
export function takers({ events, payoffs }) {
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

  const byPot = results?.map(({ chips, winners, next }, index) => {
    const side = results.length > 2 ? `side pot ${index}` : "the side pot";
    const pot = results.length > 1 ? `${index ? side : "the main pot"} of ` : "";
    const prize = `${winners.length > 1 ? "split" : "wins"} ${pot}${money(chips, chipsPerUnit)}`;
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
  return h("div", "outcome", byPot ?? bySeat);
}
