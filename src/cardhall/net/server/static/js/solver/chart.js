// One range at a node: a grid coloured by what each hand does, and a table of one cell's hands.

import { CELL_NAMES, cellOf } from "../calculator/notation.js";
import { RANKS } from "../lib/cards.js";
import { byId, fill, h } from "../lib/dom.js";
import { arrowKeys } from "../lib/widgets.js";
import { percent, sentence } from "../lib/words.js";

const LEAST_WEIGHT = 0.001;
const PASSIVE = { fold: "#3b6ea5", check: "#27794c", call: "#27794c" };
const [SMALLEST_BET, LARGEST_BET, IDLE] = ["#c45a1a", "#801038", "#7a6330"];

/** @type {Map<string, GridHand[]>} */
let byCell = new Map();
/** @type {string[]} Empty where this player is not the one to act. */
let actions = [];
let chosen = "";
/** @type {(hands: GridHand[]) => Node} */
let tableOf;

const cells = CELL_NAMES.map((name) =>
  h("button", { type: "button", onclick: () => choose(name) }, name),
);
fill(byId("chart"), cells);
arrowKeys(byId("chart"), RANKS.length);

/** @param {number | null | undefined} chance */
export const share = (chance) => (chance == null ? "–" : percent(chance, 1));

/** @param {number | null | undefined} value */
export const chips = (value, places = 1) =>
  value == null ? "–" : Number(value.toFixed(places)).toFixed(places).replace("-", "−");

/** @param {string} action */
export const actionName = (action) => sentence(action.replace("allin", "all-in"));

/** Larger bets are darker. @param {string[]} names */
export function colours(names) {
  const bets = names.filter((name) => !(name in PASSIVE));
  return names.map((name) => {
    const size = bets.indexOf(name) / Math.max(bets.length - 1, 1);
    const bet = `color-mix(in srgb, ${LARGEST_BET} ${percent(size)}, ${SMALLEST_BET})`;
    return size < 0 ? PASSIVE[/** @type {"fold"} */ (name)] : bet;
  });
}

/**
 * @param {GridHand[]} hands
 * @param {string[]} open The actions, if this player acts.
 * @param {typeof tableOf} table What to show of the hands in a chosen cell.
 * @param {Measure} measure What the grid shows.
 */
export function showRange(hands, open, table, measure = "strategy") {
  [byCell, actions, tableOf] = [new Map(), open, table];
  for (const hand of hands) {
    const name = CELL_NAMES.includes(hand.hand) ? hand.hand : cellOf(hand.hand);
    byCell.set(name, [...(byCell.get(name) ?? []), hand]);
  }
  const weights = CELL_NAMES.map((name) => mean(byCell.get(name) ?? [], (hand) => hand.weight));
  const most = Math.max(...weights) || 1;
  const figures = CELL_NAMES.map((name) => figureOf(byCell.get(name) ?? [], measure));
  const top = measure === "value" ? Math.max(...figures.map((each) => each ?? 0), 1e-9) : 1;
  for (const [index, name] of CELL_NAMES.entries()) {
    const figure = figures[index];
    const text = measure === "equity" ? percent(figure ?? 0) : chips(figure, top < 100 ? 1 : 0);
    fill(cells[index], name, figure !== null && [" ", h("div", {}, text)]);
    cells[index].classList.toggle("measured", figure !== null);
    cells[index].style.setProperty(
      "--level",
      String(Math.max((figure ?? 0) / top, 0) ** (top === 1 ? 1 : 0.5)),
    );
    const mix = mixOf(byCell.get(name) ?? []);
    const words = actions.map((action, at) => `${action} ${percent(mix[at])}`);
    cells[index].title = byCell.has(name) ? words.join(", ") : "not in the range";
    cells[index].classList.toggle("held", byCell.has(name));
    cells[index].style.setProperty("--mix", stripes(mix));
    cells[index].style.setProperty("--weight", String(weights[index] / most));
  }
  choose(byCell.has(chosen) ? chosen : CELL_NAMES[weights.indexOf(Math.max(...weights))]);
}

/** @param {GridHand[]} hands @param {(hand: GridHand) => number} figure */
const mean = (hands, figure) =>
  hands.reduce((sum, hand) => sum + figure(hand), 0) / (hands.length || 1);

/** The mean over hands that get here, or null. @param {GridHand[]} hands @param {Measure} measure */
function figureOf(hands, measure) {
  if (measure === "strategy") return null;
  const known = hands.filter((hand) => hand[measure] != null && hand.weight > LEAST_WEIGHT);
  const total = mean(known, (hand) => hand.share ?? 1);
  return total ? mean(known, (hand) => (hand.share ?? 1) * (hand[measure] ?? 0)) / total : null;
}

/** Start with the cell of these two cards. @param {string} hand */
export function prefer(hand) {
  chosen = cellOf(hand);
}

/** The chance of each action, by how often each hand is here. @param {GridHand[]} hands */
function mixOf(hands) {
  const total = mean(hands, (hand) => hand.share ?? 1) || 1;
  return actions.map(
    (_, at) => mean(hands, (hand) => (hand.share ?? 1) * (hand.strategy?.[at] ?? 0)) / total,
  );
}

/** The largest bet comes first, as solvers usually draw it. @param {number[]} mix */
function stripes(mix) {
  let end = 0;
  const stops = colours(actions)
    .toReversed()
    .map((colour, at) => {
      end += mix[mix.length - 1 - at];
      return `${colour} 0 ${percent(end, 1)}`;
    });
  return `linear-gradient(to right, ${stops.join(", ") || `${IDLE} 0 100%`})`;
}

/** @param {string} name */
function choose(name) {
  chosen = name;
  for (const [index, cell] of cells.entries())
    cell.ariaPressed = String(CELL_NAMES[index] === name);
  const hands = byCell.get(name);
  fill(byId("hands-title"), name);
  fill(byId("hands"), hands ? tableOf(hands) : `${name} is not in this range.`);
}

/** Each action's chance, over its value. @param {GridHand} hand */
export const choiceCells = ({ strategy, values }, places = 1) =>
  actions.map((_, at) => [
    h("strong", {}, percent(strategy?.[at] ?? 0)),
    " ",
    h("div", "muted", chips(values?.[at], places)),
  ]);
