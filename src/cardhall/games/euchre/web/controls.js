// A euchre turn: bids as buttons, and the cards that the view lists as legal.

import { actionButton, cardButton, cardToggles } from "/static/js/games/parts.js";
import { SUITS, suitChip } from "/static/js/lib/cards.js";
import { h } from "/static/js/lib/dom.js";
import { sentence } from "/static/js/lib/words.js";

const SWAPPED = 3;
/** @type {Record<string, string>} */
const BIDS = {
  pass: "Pass",
  alone: "Go alone",
  together: "Play with my partner",
  keep: "Keep this hand",
};

/** @param {EuchreView} view */
function question({ phase, upcard, led }) {
  return {
    swap: "A farmer’s hand: you may pick three cards to swap.",
    order: `Make ${SUITS[upcard[1]]} trump?`,
    trump: "Name another suit as trump?",
    discard: "Pick a card to discard.",
    alone: "Will you go alone?",
    play: led ? `${sentence(SUITS[led])} were led.` : "Lead a card.",
    over: "",
  }[phase];
}

/** @param {Scene<EuchreView>} scene @param {string} action */
function bidButton(scene, action) {
  const [verb, suit] = action.split(" ");
  if (verb === "trump")
    return actionButton(scene, action, [suitChip(suit), ` ${sentence(SUITS[suit])}`]);
  const dealing = scene.view.dealer === scene.view.seat;
  if (verb === "order")
    return actionButton(scene, action, dealing ? "Pick it up" : "Order it up", "primary");
  return verb in BIDS && actionButton(scene, action, BIDS[verb]);
}

/** @param {Scene<EuchreView>} scene @param {string} name */
function playable({ view, play }, name) {
  const action = view.legal.find((each) => each === name || each === `discard ${name}`);
  const reneges = action === name && !view.following.includes(name);
  const asked = view.phase === "play" || view.phase === "discard";
  /** @param {string} chosen */
  const checked = (chosen) => {
    if (!reneges || confirm("That card does not follow suit. Renege?")) play?.(chosen);
  };
  return cardButton(name, action, checked, asked && (!action || reneges));
}

/** @param {Scene<EuchreView>} scene @param {string[]} hand */
function swapping({ view, play }, hand) {
  const confirm = h("button", { type: "button", class: "primary", disabled: true }, "Swap");
  const cards = cardToggles(hand, (picked) => {
    const action = view.legal.find((each) => picked.every((name) => each.includes(name)));
    confirm.disabled = picked.length !== SWAPPED || !action;
    confirm.onclick = () => action && play?.(action);
  });
  return { cards, confirm };
}

/** @param {Scene<EuchreView>} scene */
export function choosing(scene) {
  const { view } = scene;
  const hand = /** @type {string[]} */ (view.hand);
  const swap = view.phase === "swap" ? swapping(scene, hand) : null;
  const buttons = [...view.legal.map((action) => bidButton(scene, action)), swap?.confirm];
  return {
    cards: swap?.cards ?? hand.map((name) => playable(scene, name)),
    prompt: [h("p", "preview", question(view)), ...buttons],
  };
}
