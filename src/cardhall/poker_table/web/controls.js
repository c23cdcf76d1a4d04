// Fold, call and raise. The view says which are allowed, and between which amounts.

import { actionButton, controls } from "/static/js/games/parts.js";
import { h } from "/static/js/lib/dom.js";
import { onSlide } from "/static/js/lib/widgets.js";
import { amount } from "/static/js/lib/words.js";

/** @type {[string, number][]} */
const POT_SHARES = [
  ["½ pot", 0.5],
  ["¾ pot", 0.75],
  ["Pot", 1],
];
const SLIDER_STEPS = 100;

/** @type {{ street: string, strip: HTMLElement, fold: HTMLButtonElement, check: HTMLButtonElement } | null} */
let advance = null;

/** @param {PokerView} view */
const streetOf = (view) => `${view.hand_number} ${view.street}`;

/** A choice made before the turn holds for one street. The strip is kept, so that no press is lost. @param {PokerView} view */
export function advanceControls(view) {
  if (advance?.street !== streetOf(view)) {
    /** @param {Event} event */
    const onclick = ({ currentTarget }) => {
      for (const each of [fold, check]) {
        each.ariaPressed = String(each === currentTarget && each.ariaPressed !== "true");
      }
    };
    const toggle = { type: "button", class: "slim", "aria-pressed": false, onclick };
    const fold = h("button", { ...toggle, "aria-keyshortcuts": "F" }, "Check / fold");
    const check = h("button", toggle, "Check");
    const strip = controls(
      h("div", "advance", h("span", "muted small", "In advance"), fold, check),
    );
    advance = { street: streetOf(view), strip, fold, check };
  }
  advance.check.disabled = view.to_call > 0;
  if (view.to_call > 0) advance.check.ariaPressed = "false";
  return advance.strip;
}

/** @param {PokerView} view */
export function chosenAction(view) {
  const chosen = advance?.street === streetOf(view) ? advance : null;
  advance = null;
  const [fold, check] = [chosen?.fold, chosen?.check].map((each) => each?.ariaPressed === "true");
  if ((fold || check) && view.legal.includes("check")) return "check";
  return fold ? "fold" : undefined;
}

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
  const button = h("button", {
    class: "primary",
    "data-action": "raise",
    "aria-keyshortcuts": least === most ? "R" : null,
  });
  const slider = h("input", { type: "range", max: steps, "aria-label": "Size of the bet" });
  const box = h("input", {
    type: "number",
    min: least,
    max: most,
    "aria-label": `${verb} (chips)`,
    "aria-keyshortcuts": "R",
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
  onSlide(slider, () => {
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
