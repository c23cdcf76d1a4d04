// The hold'em table.

import {
  cardsOf,
  clockwise,
  controls,
  markCards,
  markFresh,
  plate,
} from "/static/js/games/parts.js";
import { card, cardRow } from "/static/js/lib/cards.js";
import { classes, h } from "/static/js/lib/dom.js";
import { money, signed } from "/static/js/lib/words.js";
import { bettingControls } from "./controls.js";
import { outcome, takers } from "./outcome.js";

export { news, terms } from "./stakes.js";

export const title = "Hold’em";
export const example = import.meta.resolve("./example.phh");
export const tile = {
  pitch: "No-limit at a table of six, with your equity and the pot odds as you go.",
  art: () => ["Ts", "Js", "Qs", "Ks", "As"].map(card),
  seats: 6,
};
export const out = "You are out of chips.";
export const reviewNote =
  "An equity is this hand’s share of the pot at a showdown, against the ranges that the others’ betting suggests, not their real cards. It assumes no more betting.";
export const score = {
  heading: "Net chips",
  of: (/** @type {Table} */ { totals }) => totals.map(signed),
};
/** @param {HoldemView} view */
export const readingTime = ({ showdown, pots }) => (showdown.length ? 3 + 2 * pots.length : 0);
export const rules = [
  "You hold two cards, and five shared ones arrive: three (the flop), then the turn, then the river.",
  "There is betting before the flop and after each of those. Check to pass, call to match a bet, raise to bet more, or fold to give up the hand.",
  "If several stay to the end, the best five cards out of seven win the pot.",
  "From best to worst: straight flush, four of a kind, full house, flush, straight, three of a kind, two pair, pair, high card.",
];

/** By the number of seats, the places used up the left side. The right side mirrors them. */
const SIDES = [
  [],
  ["corner"],
  ["low", "high"],
  ["near", "middle", "corner"],
  ["near", "low", "high", "corner"],
];

/** Where each seat is drawn, clockwise from the viewer. @param {number} seats */
function places(seats) {
  const side = seats === 4 ? ["middle"] : seats === 5 ? ["low", "corner"] : SIDES[(seats - 1) >> 1];
  return [
    "bottom",
    ...side.map((place) => `${place} left`),
    ...(seats % 2 ? [] : ["top"]),
    ...side.toReversed().map((place) => `${place} right`),
  ];
}

/** @param {Scene<HoldemView>} scene */
export function draw(scene) {
  const { view } = scene;
  const spots = places(view.seats);
  const felt = h(
    "div",
    { class: classes({ holdem: true, crowded: view.seats > 6 }) },
    h("div", "felt"),
    h(
      "div",
      "centre",
      pots(scene),
      h("div", { role: "group", "aria-label": "Board" }, cardRow(view.board, 5)),
    ),
    clockwise(view).map((seat, index) => drawSeat(scene, seat, spots[index])),
  );
  markFresh(felt, scene.fresh);
  markShowdown(felt, view);
  return [felt, controls(scene.play ? bettingControls(scene) : outcome(scene))];
}

/** @param {Scene} scene @param {number} count */
const chips = ({ chipsPerUnit = 1 }, count) => money(count, chipsPerUnit);

/** @param {Scene<HoldemView>} scene */
function pots(scene) {
  const { pot, pots, big_blind } = scene.view;
  const parts = pots.map((each, index) => `${index ? "side" : "main"} ${chips(scene, each.chips)}`);
  return h(
    "div",
    "pots",
    h("p", "pot", "Pot ", h("strong", {}, chips(scene, pot))),
    pots.length > 1 && h("p", "side-pots", parts.join(" · ")),
    pots.length < 2 && h("p", "big-blind", `Big blind ${chips(scene, big_blind)}`),
  );
}

/** @param {Scene<HoldemView>} scene @param {number} seat @param {string} place */
function drawSeat(scene, seat, place) {
  const { view } = scene;
  const playing = view.in_hand.includes(seat);
  const known = seat === view.seat || scene.hands;
  const cards = view.shown[seat].length ? view.shown[seat] : cardsOf(scene, seat, 2);
  const gain = view.payoffs[seat];
  const note = lastWord(view, seat);
  return h(
    "div",
    {
      class: classes({ seat: true, [place]: true, folded: !playing, winner: gain > 0 }),
      role: "group",
      "aria-label": scene.names[seat],
    },
    cardRow(playing || known ? cards : []),
    plate(scene, seat, stackWords(scene, seat)),
    note && h("span", "note", note),
    view.button === seat &&
      h("span", { class: "dealer", role: "img", "aria-label": "has the button" }, "D"),
    view.bets[seat] > 0 &&
      h("span", "bet chip", h("span", "unseen", "bet "), chips(scene, view.bets[seat])),
    gain > 0 && h("span", "bet gain", `+${chips(scene, gain)}`),
  );
}

/** @param {Scene<HoldemView>} scene @param {number} seat */
function stackWords(scene, seat) {
  const { stacks, in_hand, payoffs } = scene.view;
  const stack = stacks[seat];
  if (stack === null) return "∞";
  if (stack) return chips(scene, stack);
  return in_hand.includes(seat) && !payoffs[seat] ? "All-in" : "Out";
}

/** What a seat last did on this street, or the hand that it showed. @param {HoldemView} view @param {number} seat */
function lastWord(view, seat) {
  const shown = view.showdown.find((each) => each.seat === seat);
  if (shown) return shown.description.split(",")[0].replace(/^an? /, "");
  const street = view.events.slice(view.events.findLastIndex((event) => event.seat === null) + 1);
  const last = (view.in_hand.includes(seat) ? street : view.events).findLast(
    (event) => event.seat === seat,
  );
  return last && ["fold", "check", "call", "bet", "raise"].includes(last.kind) && last.kind;
}

/** @param {Element} felt @param {HoldemView} view */
function markShowdown(felt, view) {
  const won = view.showdown.filter(({ seat }) => takers(view).includes(seat));
  if (!won.length) return;
  const best = won.flatMap((hand) => hand.best);
  const rest = [...view.board, ...view.shown.flat()].filter((name) => !best.includes(name ?? ""));
  markCards(felt, best, "winning");
  markCards(felt, rest, "beaten");
}
