// A table for any game that has none of its own: its cards, the view's fields, and its actions.

import { card, cardName, isCard, SUITS, suitChip, withCards } from "../lib/cards.js";
import { classes, h } from "../lib/dom.js";
import { counted, label, sentence, signed } from "../lib/words.js";
import { deal } from "./motion.js";
import { actionButton, clockwise, controls, plate } from "./parts.js";
import { actionFor, cardPrompt, hasTricks, pickableHand, takerLine, trickTable } from "./tricks.js";

const COMMON = ["game", "seat", "seats", "turn", "over", "legal", "hand", "payoffs", "events"];
const OF_TRICKS = ["trump", "trick", "led", "winning", "last_trick", "last_taker", "hand_sizes"];

export const rules = [
  "On your turn, click one of the cards that are lit, or one of the buttons under the table.",
];

/** @param {Scene} scene */
export function draw(scene) {
  const { view } = scene;
  const hand = pickableHand(scene);
  const onCards = hand ? view.hand.map((name) => actionFor(view, `${name}`)) : [];
  const buttons = (scene.play ? view.legal : [])
    .filter((move) => !onCards.includes(move))
    .map((move) => actionButton(scene, move, withCards(sentence(move)), "primary"));
  const fields = Object.entries(view).filter(([name]) => !COMMON.includes(name));
  if (hasTricks(view)) {
    const tricks = { ...scene, view };
    const plays = view.legal.some(isCard);
    const prompt = hand ? h("p", "preview", plays ? cardPrompt(view) : "Pick a card.") : null;
    return [withTricks(tricks, fields, hand), controls(prompt ?? takerLine(tricks), buttons)];
  }
  const [own, ...others] = clockwise(view).map((seat, index) =>
    drawSeat(scene, seat, fields, index ? undefined : hand),
  );
  const facts = h(
    "dl",
    "facts",
    fields
      .filter((field) => !bySeat(view, field))
      .map(([name, value]) => h("div", {}, h("dt", {}, label(name)), h("dd", {}, shown(value)))),
  );
  deal(scene, [own, ...others], facts);
  return [h("div", "felt plain", h("div", "rivals", others), facts, own), controls(buttons)];
}

/** @param {View} view @param {[string, any]} field */
const bySeat = ({ seats }, [, value]) =>
  Array.isArray(value) && value.length === seats && !value.some(isCard);

/** @param {string} name @param {unknown} value */
const tag = (name, value) => h("span", "tag", `${label(name)} `, h("strong", {}, shown(value)));

/** @param {View} view @param {[string, any][]} fields @param {number} seat */
const tagsOf = (view, fields, seat) =>
  fields.filter((field) => bySeat(view, field)).map(([name, value]) => tag(name, value[seat]));

/**
 * A field with an entry a seat goes beside each plate, and any other on a sign.
 * @param {Scene<TrickView>} scene @param {[string, any][]} all @param {Node[]} [hand]
 */
function withTricks(scene, all, hand) {
  const { view } = scene;
  const fields = all.filter(([name]) => ![...OF_TRICKS, "tricks", "dealer"].includes(name));
  return trickTable(scene, {
    about: (seat) => counted(view.tricks[seat], "trick"),
    tags: (seat) => [
      Reflect.get(view, "dealer") === seat && h("span", "tag", "Dealer"),
      ...tagsOf(view, fields, seat),
    ],
    signs: [
      view.trump &&
        h("span", "tag", suitChip(view.trump), ` ${sentence(SUITS[view.trump])} are trump`),
      ...fields.filter((field) => !bySeat(view, field)).map(([name, value]) => tag(name, value)),
    ],
    hand,
  });
}

/** @param {Scene} scene @param {number} seat @param {[string, any][]} fields @param {Node[]} [pickable] */
function drawSeat(scene, seat, fields, pickable) {
  const { view } = scene;
  const hand = seat === view.seat ? view.hand : (scene.hands?.[seat] ?? []);
  return h(
    "div",
    "player",
    h(
      "div",
      "cards",
      pickable ?? hand.map((each) => (isCard(each) ? card(each) : h("span", "token", shown(each)))),
    ),
    plate(scene, seat, view.over && signed(view.payoffs[seat])),
    h("p", "tags", tagsOf(view, fields, seat)),
  );
}

/** @param {unknown} value @returns {Node | string} */
function shown(value) {
  if (isCard(value)) return cardName(value);
  if (value === null) return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return `${value}`;
  const parts = Array.isArray(value)
    ? value.map((item, place) => (typeof item === "boolean" ? flag(item, place) : shown(item)))
    : Object.entries(value).map(([name, item]) => tag(name, item));
  return parts.length
    ? h(
        "span",
        "row",
        parts.map((part) => h("span", {}, part)),
      )
    : "–";
}

/** One of a row of flags, as its number from 1, lit or not. @param {boolean} on @param {number} place */
const flag = (on, place) =>
  h(
    "span",
    { class: classes({ flag: true, on }), role: "img", "aria-label": `${place + 1}: ${shown(on)}` },
    place + 1,
  );
