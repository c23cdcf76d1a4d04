// Drawing the AI's opinion of a position: each move's value, and at poker the odds and ranges.

import { linkToCommand } from "../solver/spot.js";
import { cardName, withCards } from "./cards.js";
import { h } from "./dom.js";
import { copyable, grid, meter } from "./widgets.js";
import { amount, counted, percent, sentence } from "./words.js";

const MOST_MOVES = 8;

/** @param {Odds | Search} insight */
export const opinion = (insight) =>
  h("div", "opinion", insight.kind === "odds" ? odds(insight) : search(insight));

/** @param {number} value @param {number} places */
const fixed = (value, places) => Number(value.toFixed(places)).toFixed(places).replace("-", "−");

/** @param {string} name @param {number} share */
const gauge = (name, share, look = "") =>
  h(
    "div",
    `gauge ${look}`,
    h("p", "row spread", h("span", {}, name), h("strong", {}, percent(share))),
    meter(share),
  );

/** @param {Odds["best"]} choices */
function mix(choices) {
  const places = choices.some(({ value }) => Math.abs(value) >= 10) ? 1 : 2;
  const rows = choices.map(({ action, chance, value }) => [
    action,
    h("div", "visits", meter(chance), percent(chance)),
    fixed(value, places),
  ]);
  return [
    grid(["Move", "Play it", "Chips"], rows),
    h("p", "muted small", "Chips are what a move is worth over folding."),
  ];
}

/** @param {Odds} odds */
const assumed = ({ ranges, solve }) =>
  h(
    "details",
    "assumed small",
    h("summary", {}, "Assumed ranges"),
    Object.entries(ranges).map(([name, text]) =>
      h("div", {}, h("p", {}, sentence(name)), copyable(`the range of ${name}`, text)),
    ),
    solve && h("p", {}, "To solve this spot, with these ranges or your own:"),
    solve && copyable("the command", solve),
    solve && h("a", { href: linkToCommand(solve), target: "_blank" }, "Open it in the solver"),
  );

/** @param {Odds} odds */
function odds(odds) {
  const { best, equity, against_random, opponents, to_call, pot_odds, made, outs } = odds;
  const versus = `${percent(against_random)} against ${counted(opponents, "random hand")}`;
  return [
    made && h("p", {}, sentence(made)),
    ...mix(best),
    gauge("Equity", equity),
    to_call > 0 && gauge(`Pot odds: calling ${amount(to_call)} needs`, pot_odds, "price"),
    outs.length > 0 && h("p", "outs small", `${counted(outs.length, "out")}:`, outs.map(cardName)),
    h(
      "p",
      "muted small",
      `Equity is against the hands that the betting suggests. It is ${versus}.`,
    ),
    assumed(odds),
  ];
}

/** @param {Search} search */
function search({ sims, unit, moves, method }) {
  /** @param {number} value */
  const worth = (value) => (unit === "win rate" ? percent(value) : fixed(value, 2));
  const rows = moves
    .slice(0, MOST_MOVES)
    .map(({ action, value, loss, low, high }) => [
      withCards(action),
      worth(value),
      loss ? `${worth(low)} to ${worth(high)}` : "",
    ]);
  return [
    grid(["Move", sentence(unit), "Costs"], rows),
    h("p", "muted small", `Up to ${counted(sims, "deal")}. ${method}`),
  ];
}
