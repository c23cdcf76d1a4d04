// The buttons that walk a tree, before the flop or after it.

import { byId, fill, h } from "../lib/dom.js";
import { percent } from "../lib/words.js";
import { actionName, colours, share } from "./chart.js";

/** Redraw some buttons without dropping the keyboard's place. @param {HTMLElement} place @param {Node[]} parts */
export function keepingFocus(place, parts) {
  const buttons = () => [...place.querySelectorAll("button")];
  const at = buttons().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  fill(place, parts);
  if (at >= 0) (buttons()[at] ?? buttons()[0] ?? byId("main")).focus({ preventScroll: true });
}

/** @param {import("../lib/dom.js").Child} words @param {boolean} current @param {() => void} onclick */
export const stepButton = (words, current, onclick) =>
  h("button", { type: "button", class: "slim", "aria-current": current && "step", onclick }, words);

/** @param {string[]} actions @param {number[] | null | undefined} chances @param {(action: string) => void} take
 * @param {(number | null)[]} sizes As shares of the pot. */
export const actionButtons = (actions, chances, take, sizes = []) =>
  colours(actions).map((colour, at) =>
    h(
      "button",
      { type: "button", "--colour": colour, onclick: () => take(actions[at]) },
      h("span", {}, actionName(actions[at])),
      " ",
      h("strong", {}, share(chances?.[at])),
      sizes[at] ? [" ", h("span", "small", `${percent(sizes[at])} of the pot`)] : null,
    ),
  );

/** @param {boolean} rare */
export function warnIfRare(rare) {
  const warning = "The solution seldom or never comes this way, so these figures may be far off.";
  fill(byId("rare"), rare && warning);
}
