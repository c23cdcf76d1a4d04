// Omaha's words, on the felt that all poker games share.

import { card } from "/static/js/lib/cards.js";
import { terms as stakes } from "/static/poker/table.js";

export * from "/static/poker/table.js";

const COUNTS = ["four", "five", "six"];

export const title = "Omaha";
export const tile = {
  pitch: "Four cards each, of which exactly two play. Pot-limit, and hi-lo if you like.",
  art: () => ["As", "Ah", "Ks", "Kh"].map(card),
  seats: 6,
};

/** @param {Table["options"]} options */
export const equityGame = ({ cards, hi_lo }) =>
  `omaha${Number(cards) > 4 ? `-${cards}` : ""}${hi_lo ? "-hi-lo" : ""}`;

/** @param {Parameters<typeof stakes>} given */
export function terms(...given) {
  const { cards, hi_lo } = given[0].options;
  const kind = [...(Number(cards) > 4 ? [`${cards} cards`] : []), ...(hi_lo ? ["Hi-lo"] : [])];
  return [...kind, ...stakes(...given)];
}

/** @param {Table} table */
export const rules = ({ options }) => [
  `You hold ${COUNTS[Number(options.cards) - 4]} cards, and five shared ones arrive: three (the flop), then the turn, then the river.`,
  "There is betting before the flop and after each of those. Check to pass, call to match a bet, raise to bet more, or fold to give up the hand.",
  "Your hand is exactly two of your own cards with exactly three of the shared ones. So a flush takes two of the suit from you, and three on the board.",
  "From best to worst: straight flush, four of a kind, full house, flush, straight, three of a kind, two pair, pair, high card.",
  ...(options.hi_lo
    ? [
        "The best low takes half of each pot: five different ranks of eight or under, again with two of your cards. Aces are low, straights and flushes do not count, and 5-4-3-2-A is best. With no low, the high hand takes all.",
      ]
    : []),
];
