// A table for games of tricks: seats round a trick, and a hand to click.

import { card, cardRow, SUITS, slot } from "../lib/cards.js";
import { classes, h } from "../lib/dom.js";
import { sentence } from "../lib/words.js";
import { arrive, deal, sweep } from "./motion.js";
import { cardButton, cardsOf, clockwise, markCards, plate } from "./parts.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/** @param {View} view @returns {view is TrickView} */
export const hasTricks = (view) =>
  ["trick", "last_trick", "tricks", "hand_sizes"].every((name) =>
    Array.isArray(Reflect.get(view, name)),
  );

/** The one legal action that is about just this card, as `Qs` or `discard Qs`. @param {View} view @param {string} name */
export function actionFor({ legal }, name) {
  const found = legal.filter((action) => action.replace(/^[a-z]+ /, "") === name);
  return found.length === 1 ? found[0] : undefined;
}

/** The viewer's cards as buttons, if any of them is a move. @param {Scene} scene */
export function pickableHand({ view, play }) {
  const names = /** @type {string[]} */ (view.hand);
  const actions = names.map((name) => actionFor(view, name));
  if (!play || !actions.some(Boolean)) return undefined;
  return actions.map((action, place) => cardButton(names[place], action, play));
}

/** What the viewer is asked when it must play a card. @param {TrickView} view */
export const cardPrompt = ({ led }) => (led ? `${sentence(SUITS[led])} were led.` : "Lead a card.");

/** Who took the trick that is on show. @param {Scene<TrickView>} scene */
export const takerLine = ({ view, names }) =>
  !view.trick.length &&
  view.last_taker !== null &&
  h("p", "outcome", h("bdi", {}, names[view.last_taker]), " takes the trick.");

/**
 * The trick in play, or else the last one, with each card on its player's side.
 * @param {Scene<TrickView>} scene @param {Element[]} players Clockwise from the viewer.
 */
function trick({ view, fresh }, players) {
  const finished = !view.trick.length;
  const cards = new Map(finished ? view.last_trick : view.trick);
  const order = clockwise(view);
  /** @param {string} name */
  const isFresh = (name) => fresh.some(({ value }) => value === name);
  const justLed = view.trick.length === 1 && isFresh(view.trick[0][1]);
  const taken = new Map(justLed ? view.last_trick : []);
  const places = order.map((seat, index) => {
    const angle = (2 * Math.PI * index) / view.seats;
    const at = { "--x": -Math.sin(angle).toFixed(3), "--y": Math.cos(angle).toFixed(3) };
    const name = cards.get(seat) ?? null;
    const face = cards.has(seat) ? card(name) : slot();
    const place = h("div", at, face);
    if (name && isFresh(name)) arrive(face, players[index]);
    const taker = players[order.indexOf(view.last_taker ?? -1)];
    if (taken.has(seat)) sweep(card(taken.get(seat) ?? null), place, taker);
    return place;
  });
  const label = finished && cards.size ? "The last trick" : "The trick";
  const middle = h("div", { class: "middle", role: "group", "aria-label": label }, places);
  const best = finished ? view.last_taker : view.winning;
  for (const [seat, name] of cards) {
    if (seat === best || finished) markCards(middle, [name], seat === best ? "winning" : "beaten");
  }
  return middle;
}

/**
 * @param {Scene<TrickView>} scene
 * @param {object} parts
 * @param {(seat: number) => Child} parts.about The line on a seat's plate.
 * @param {(seat: number) => Child} parts.tags What lies beside it.
 * @param {Child} parts.signs What concerns the whole table.
 * @param {Node[]} [parts.hand] The viewer's cards, while they can be picked.
 * @param {Element} [parts.middle] In place of the trick.
 */
export function trickTable(scene, { about, tags, signs, hand, middle }) {
  const { view, names } = scene;
  const players = clockwise(view).map((seat, index) =>
    h(
      "div",
      { class: "player", role: "group", "aria-label": names[seat] },
      hand && !index
        ? h("div", "cards", hand)
        : cardRow(cardsOf(scene, seat, view.hand_sizes[seat])),
      plate(scene, seat, about(seat)),
      h("p", "tags", tags(seat)),
    ),
  );
  const centre = middle ?? trick(scene, players);
  deal(scene, players, centre);
  const [own, ...others] = players;
  const [west, east] = others.length > 1 ? [others.shift(), others.pop()] : [];
  return h(
    "div",
    { class: classes({ felt: true, "trick-table": true, crowded: view.seats > 4 }) },
    h("div", "signs", signs),
    h("div", "west", west),
    h("div", "north", others),
    h("div", "east", east),
    centre,
    h("div", "south", own),
  );
}
