// The table of any poker game.

import { arrive, deal, sweep } from "/static/js/games/motion.js";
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
import { money, percent, signed } from "/static/js/lib/words.js";
import { advanceControls, bettingControls } from "./controls.js";
import { outcome, winningCards } from "./outcome.js";

export { chosenAction } from "./controls.js";
export { runOut } from "./run-out.js";
export { news, optionRules, terms } from "./stakes.js";

const PAYS = ["blind", "call", "bet", "raise"];

export const hands = 20;
export const usualOptions = { stacks: "rebuy" };
export const out = "You are out of chips.";
export const score = {
  heading: "Net chips",
  of: (/** @type {Table} */ { totals }) => totals.map(signed),
};
/** @param {PokerView} view */
export const readingTime = ({ showdown, pots }) =>
  showdown.length ? 3 + 2 * Math.min(pots.length, 4) : 3;
/** @param {GameEvent[]} fresh */
export const sound = (fresh) => (PAYS.includes(fresh[0].kind) ? "chips" : "card");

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
  const order = clockwise(view);
  const seats = order.map((seat, index) => drawSeat(scene, seat, spots[index]));
  const [pot, board] = [pots(scene), cardRow(view.board, 5)];
  const felt = h(
    "div",
    { class: classes({ poker: true, crowded: view.seats > 6 }), "--held": view.hand_size },
    h("div", "felt"),
    h("div", "centre", pot, h("div", { role: "group", "aria-label": "Board" }, board)),
    seats,
  );
  markShowdown(felt, view);
  markFresh(
    felt,
    scene.fresh.filter(({ kind }) => kind === "show"),
  );
  deal(scene, seats, pot);
  const turned = scene.fresh.flatMap(({ seat, value }) => (seat === null ? value : []));
  for (const [place, name] of turned.entries()) {
    const face = board.children[view.board.indexOf(`${name}`)];
    if (face) arrive(face, pot, 250 * place);
  }
  for (const [index, seat] of order.entries()) moveChips(scene, seat, seats[index], pot);
  return [felt, strip(scene)];
}

/** @param {Scene<PokerView>} scene */
function strip(scene) {
  const { view } = scene;
  if (scene.play) return controls(bettingControls(scene));
  const seat = view.seat ?? -1;
  const mayAct = view.turn !== null && view.in_hand.includes(seat) && view.stacks[seat];
  return scene.live && mayAct ? advanceControls(view) : controls(outcome(scene));
}

/** Bets go out, are swept in as a street ends, and winnings come back.
 * @param {Scene<PokerView>} scene @param {number} seat @param {Element} place @param {Element} pot */
function moveChips({ view, fresh }, seat, place, pot) {
  /** @param {GameEvent} event */
  const paid = (event) => event.seat === seat && PAYS.includes(event.kind);
  const [bet, gain] = [".chip", ".gain"].map((look) => place.querySelector(look));
  if (bet && fresh.some(paid)) arrive(bet, place.querySelector(".plate"));
  if (gain && fresh.length) arrive(gain, pot, 400);
  const before = view.events.slice(0, view.events.length - fresh.length);
  const street = view.events.slice(before.findLastIndex((event) => event.seat === null) + 1);
  const ended = fresh.some((event) => event.seat === null || ["show", "win"].includes(event.kind));
  const swept = before.some(({ kind }) => kind === "show");
  if (ended && !swept && !bet && street.some(paid)) sweep(h("span", "bet chip"), place, pot);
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
    pots.length > 1 &&
      h("p", "side-pots", ...parts.map((part, index) => [index > 0 && " · ", h("span", {}, part)])),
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
  const name = plate(scene, seat, stackWords(scene, seat));
  const button = { class: "dealer", role: "img", "aria-label": "has the button" };
  if (view.button === seat) name.append(h("span", button, "D"));
  const equity = scene.equities?.[seat];
  const note = lastWord(view, seat);
  return h(
    "div",
    {
      class: classes({ seat: true, [place]: true, folded: !playing, winner: gain > 0 }),
      role: "group",
      "aria-label": scene.names[seat],
    },
    cardRow(playing || known ? cards : []),
    name,
    equity === undefined
      ? note && h("span", "note", note)
      : h("span", "note equity", h("span", "unseen", "equity "), percent(equity)),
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

/** As short as players say it, to fit under a plate. @param {string} description */
const handName = (description) =>
  description
    .split(",")[0]
    .replace(/^an? /, "")
    .replace(/^pair of /, "")
    .replace("straight flush", "str. flush");

/** What a seat last did on this street, or the hand that it showed. @param {PokerView} view @param {number} seat */
function lastWord(view, seat) {
  const shown = view.showdown.find((each) => each.seat === seat);
  if (shown) return handName(shown.description) + (shown.low ? ", low" : "");
  const street = view.events.slice(view.events.findLastIndex((event) => event.seat === null) + 1);
  const last = (view.in_hand.includes(seat) ? street : view.events).findLast(
    (event) => event.seat === seat,
  );
  return last && ["fold", "check", "call", "bet", "raise"].includes(last.kind) && last.kind;
}

/** @param {Element} felt @param {PokerView} view */
function markShowdown(felt, view) {
  const best = winningCards(view);
  if (!best.length) return;
  const rest = [...view.board, ...view.shown.flat()].filter((name) => !best.includes(name ?? ""));
  markCards(felt, best, "winning");
  markCards(felt, rest, "beaten");
}
