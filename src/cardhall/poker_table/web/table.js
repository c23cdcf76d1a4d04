// The table of any poker game.

import {
  cardsOf,
  clockwise,
  controls,
  markCards,
  markFresh,
  plate,
} from "/static/js/games/parts.js";
import { cardRow } from "/static/js/lib/cards.js";
import { classes, h } from "/static/js/lib/dom.js";
import { money, signed } from "/static/js/lib/words.js";
import { bettingControls } from "./controls.js";
import { outcome, takers } from "./outcome.js";

export { news, terms } from "./stakes.js";

export const out = "You are out of chips.";
export const score = {
  heading: "Net chips",
  of: (/** @type {Table} */ { totals }) => totals.map(signed),
};
/** @param {PokerView} view */
export const readingTime = ({ showdown, pots }) => (showdown.length ? 3 + 2 * pots.length : 0);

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

/** @param {Scene<PokerView>} scene */
export function draw(scene) {
  const { view } = scene;
  const spots = places(view.seats);
  const felt = h(
    "div",
    { class: classes({ poker: true, crowded: view.seats > 6 }) },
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

/** @param {Scene<PokerView>} scene */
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

/** @param {Scene<PokerView>} scene @param {number} seat @param {string} place */
function drawSeat(scene, seat, place) {
  const { view } = scene;
  const playing = view.in_hand.includes(seat);
  const known = seat === view.seat || scene.hands;
  const cards = view.shown[seat].length ? view.shown[seat] : cardsOf(scene, seat, view.hand_size);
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

/** @param {Scene<PokerView>} scene @param {number} seat */
function stackWords(scene, seat) {
  const { stacks, in_hand, payoffs } = scene.view;
  const stack = stacks[seat];
  if (stack === null) return "∞";
  if (stack) return chips(scene, stack);
  return in_hand.includes(seat) && !payoffs[seat] ? "All-in" : "Out";
}

/** What a seat last did on this street, or the hand that it showed. @param {PokerView} view @param {number} seat */
function lastWord(view, seat) {
  const shown = view.showdown.find((each) => each.seat === seat);
  if (shown) return shown.description.split(",")[0].replace(/^an? /, "");
  const street = view.events.slice(view.events.findLastIndex((event) => event.seat === null) + 1);
  const last = (view.in_hand.includes(seat) ? street : view.events).findLast(
    (event) => event.seat === seat,
  );
  return last && ["fold", "check", "call", "bet", "raise"].includes(last.kind) && last.kind;
}

/** @param {Element} felt @param {PokerView} view */
function markShowdown(felt, view) {
  const won = view.showdown.filter(({ seat }) => takers(view).includes(seat));
  if (!won.length) return;
  const best = won.flatMap((hand) => hand.best);
  const rest = [...view.board, ...view.shown.flat()].filter((name) => !best.includes(name ?? ""));
  markCards(felt, best, "winning");
  markCards(felt, rest, "beaten");
}
