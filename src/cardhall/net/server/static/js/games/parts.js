// What the games' tables share.

import { card, faceDown, isCard } from "../lib/cards.js";
import { classes, h } from "../lib/dom.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/** The seats clockwise, from the viewer's own. @param {View} view */
export const clockwise = ({ seat, seats }) =>
  Array.from({ length: seats }, (_, step) => ((seat ?? 0) + step) % seats);

/** A seat's name, over a line about it. @param {Scene} scene @param {number} seat @param {Child[]} about */
export const plate = ({ view, names }, seat, ...about) =>
  h(
    "div",
    { class: classes({ plate: true, turn: view.turn === seat, own: view.seat === seat }) },
    h("bdi", { title: names[seat] }, names[seat]),
    h("span", "about", ...about),
    view.turn === seat && h("span", "unseen", "to act"),
  );

/** A seat's cards, as far as the viewer may know them. @param {Scene} scene @param {number} seat @param {number} count */
export const cardsOf = ({ view, hands }, seat, count) =>
  seat === view.seat ? view.hand : (hands?.[seat] ?? faceDown(count));

/** An action's shortcut: the one character that ends it, as in `bid 3`, or else its first letter. @param {string} action */
const keyOf = (action) =>
  isCard(action) ? undefined : / (\w)$|^([a-z])/.exec(action)?.findLast(Boolean)?.toUpperCase();

/** @param {Scene} scene @param {string} action @param {Child} words */
export const actionButton = ({ play }, action, words, look = "") =>
  h(
    "button",
    {
      type: "button",
      class: look,
      "data-action": action,
      "aria-keyshortcuts": keyOf(action),
      onclick: () => play?.(action),
    },
    words,
  );

/**
 * A card that plays an action, if it has one. A finger is wider than its aim, so a first tap only lifts it.
 * @param {string} name @param {string | undefined} action @param {(action: string) => void} play
 */
export function cardButton(name, action, play, barred = !action) {
  let byFinger = false;
  const button = h(
    "button",
    {
      type: "button",
      class: classes({ pick: true, barred }),
      disabled: !action,
      "data-action": action,
    },
    card(name),
  );
  button.addEventListener("pointerdown", ({ pointerType }) => {
    byFinger = pointerType !== "mouse";
  });
  button.addEventListener("click", ({ detail }) => {
    if (!byFinger || !detail || button.matches(".lifted")) return action && play(action);
    button.parentElement?.querySelector(".lifted")?.classList.remove("lifted");
    button.classList.add("lifted");
  });
  return button;
}

/**
 * Cards of which several are picked.
 * @param {string[]} names @param {(picked: string[]) => void} changed @param {string[]} picked
 */
export function cardToggles(names, changed, picked = []) {
  /** @param {number} place */
  const toggle = (place) => {
    buttons[place].ariaPressed = String(buttons[place].ariaPressed !== "true");
    changed(names.filter((_, each) => buttons[each].ariaPressed === "true"));
  };
  /** @type {HTMLButtonElement[]} */
  const buttons = names.map((name, place) =>
    h(
      "button",
      {
        type: "button",
        class: "pick",
        "aria-pressed": picked.includes(name),
        onclick: () => toggle(place),
      },
      card(name),
    ),
  );
  return buttons;
}

/** The strip under the table. It keeps its height, so the page does not jump. @param {Child[]} children */
export const controls = (...children) =>
  h("div", { class: "controls", role: "group", "aria-label": "Your move" }, ...children);

/** Let the cards that new events name slide in. @param {Element} root @param {GameEvent[]} events */
export function markFresh(root, events) {
  markCards(
    root,
    events.flatMap((event) => event.value),
    "fresh",
  );
}

/** @param {Element} root @param {unknown[]} names @param {string} look */
export function markCards(root, names, look) {
  for (const card of root.querySelectorAll("[data-card]")) {
    if (names.includes(card.getAttribute("data-card"))) card.classList.add(look);
  }
}
