// Fold, call and raise. The view says which are allowed, and between which amounts.

import { actionButton } from "/static/js/games/parts.js";
import { h } from "/static/js/lib/dom.js";
import { amount } from "/static/js/lib/words.js";

/** @type {[string, number][]} */
const POT_SHARES = [
  ["½ pot", 0.5],
  ["¾ pot", 0.75],
  ["Pot", 1],
];
const SLIDER_STEPS = 100;

/** @param {Scene<PokerView>} scene */
export function bettingControls(scene) {
  const { legal, to_call, min_raise, max_raise } = scene.view;
  const raising = min_raise && max_raise ? raiser(scene, min_raise, max_raise) : null;
  return h(
    "form",
    { class: "betting", novalidate: true, onsubmit: raising?.submit },
    min_raise !== max_raise && raising?.sizing,
    h(
      "div",
      "moves",
      legal.includes("fold") && actionButton(scene, "fold", "Fold"),
      legal.includes("check") && actionButton(scene, "check", "Check"),
      legal.includes("call") && actionButton(scene, "call", `Call ${amount(to_call)}`),
      raising?.button,
    ),
  );
}

/** @param {Scene<PokerView>} scene @param {number} least @param {number} most */
function raiser({ view, play }, least, most) {
  const seat = view.seat ?? 0;
  const allIn = view.bets[seat] + (view.stacks[seat] ?? Infinity);
  const verb = view.bets.some(Boolean) ? "Raise to" : "Bet";
  const steps = Math.min(SLIDER_STEPS, most - least);
  const button = h("button", { class: "primary", "data-action": "raise" });
  const slider = h("input", { type: "range", max: steps, "aria-label": "Size of the bet" });
  const box = h("input", {
    type: "number",
    min: least,
    max: most,
    "aria-label": `${verb} (chips)`,
  });

  let chips = least;

  /** The button plays just what it says, or says why it cannot.
   * @param {number} total @param {HTMLElement} [source] The control that already shows it. */
  function choose(total, source) {
    chips = Math.min(most, Math.max(least, Math.round(total)));
    if (source !== box) box.value = String(chips);
    // The slider is finer at its low end, where most bets are.
    if (source !== slider)
      slider.value = String(steps * Math.sqrt((chips - least) / (most - least || 1)));
    slider.setAttribute("aria-valuetext", amount(chips));
    button.disabled = total < least;
    const words = button.disabled ? "At least" : chips === allIn ? "All-in" : verb;
    button.textContent = `${words} ${amount(chips)}`;
  }
  slider.addEventListener("input", () => {
    const step = slider.valueAsNumber;
    choose(least + Math.max(step, (most - least) * (step / steps) ** 2), slider);
  });
  box.addEventListener("input", () => choose(box.valueAsNumber || 0, box));
  choose(least);

  /** @param {string} name @param {number} total */
  const shortcut = (name, total) =>
    h(
      "button",
      {
        type: "button",
        class: "slim",
        disabled: total < least || total > most,
        onclick: () => choose(total),
      },
      name,
    );
  const called = view.bets[seat] + view.to_call;
  const shortcuts = [
    shortcut("Min", least),
    ...POT_SHARES.map(([name, share]) =>
      shortcut(name, called + Math.floor(share * (view.pot + view.to_call))),
    ),
    shortcut(most === allIn ? "All-in" : "Max", most),
  ];
  return {
    button,
    sizing: h("div", "sizing", h("div", "shortcuts", shortcuts), h("div", "amount", slider, box)),
    /** @param {Event} event */
    submit(event) {
      event.preventDefault();
      if (!button.disabled) play?.(`raise ${chips}`);
    },
  };
}
