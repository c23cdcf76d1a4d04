// Short deck's words, on the felt that all poker games share.

import { card } from "/static/js/lib/cards.js";
import { terms as stakes } from "/static/poker/table.js";

export * from "/static/poker/table.js";

export const title = "Short deck";
export const tile = {
  pitch: "Hold’em with sixes and up, where a flush beats a full house.",
  art: () => ["Ad", "6c", "7h", "8s", "9d"].map(card),
  seats: 6,
};

/** @param {Table["options"]} options */
export const equityGame = ({ trips_beat_straight }) =>
  trips_beat_straight ? "short-deck-trips" : "short-deck";

/** @param {Parameters<typeof stakes>} given */
export function terms(...given) {
  const words = stakes(...given).map((each) => each.replace(/^Blind (.+)$/, "Button blind $1"));
  return given[0].options.trips_beat_straight ? ["Trips beat a straight", ...words] : words;
}

/** @param {Table} table */
export const rules = ({ options }) => [
  "The deck has 36 cards, sixes and up. You hold two, and five shared ones arrive: three (the flop), then the turn, then the river.",
  "There is betting before the flop and after each of those. Check to pass, call to match a bet, raise to bet more, or fold to give up the hand.",
  "If several stay to the end, the best five cards out of seven win the pot. A-6-7-8-9 is the lowest straight.",
  `From best to worst: straight flush, four of a kind, flush, full house, ${options.trips_beat_straight ? "three of a kind, straight" : "straight, three of a kind"}, two pair, pair, high card.`,
];
