// Hold'em's words, on the felt that all poker games share.

import { card } from "/static/js/lib/cards.js";

export * from "/static/poker/table.js";

export const title = "Hold’em";
export const example = import.meta.resolve("./example.phh");
export const tile = {
  pitch: "No-limit at a table of six, with your equity and the pot odds as you go.",
  art: () => ["Ts", "Js", "Qs", "Ks", "As"].map(card),
  seats: 6,
};
export const reviewNote =
  "An equity is this hand’s share of the pot at a showdown, against the ranges that the others’ betting suggests, not their real cards. It assumes no more betting.";
export const rules = [
  "You hold two cards, and five shared ones arrive: three (the flop), then the turn, then the river.",
  "There is betting before the flop and after each of those. Check to pass, call to match a bet, raise to bet more, or fold to give up the hand.",
  "If several stay to the end, the best five cards out of seven win the pot.",
  "From best to worst: straight flush, four of a kind, full house, flush, straight, three of a kind, two pair, pair, high card.",
];
export const equityGame = () => "holdem";
