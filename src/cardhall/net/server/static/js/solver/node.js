// A solved node: the line so far, what can come next, and whose range is on show.

import { cardName, cardRow, isCard, RANKS, SUITS, spoken, suitChip } from "../lib/cards.js";
import { byId, fill, h } from "../lib/dom.js";
import { arrowKeys, grid } from "../lib/widgets.js";
import { amount, percent, sentence } from "../lib/words.js";
import { actionName, chips, choiceCells, share, showRange } from "./chart.js";
import { actionButtons, keepingFocus, stepButton, warnIfRare } from "./parts.js";
import { showKinds } from "./summaries.js";

export const SEATS = { oop: "Out of position", ip: "In position" };

/** @type {SolverSeat} */
let viewed = "oop";
let shownPath = "";
/** @type {Measure} */
let measure = "strategy";

/** @param {SolvedNode} node @param {(path: string[]) => void} go */
export function showNode(node, go) {
  const moved = shownPath !== String(["", ...node.path]);
  shownPath = String(["", ...node.path]);
  if (moved) viewed = node.player ?? viewed;
  /** @param {string} step */
  const take = (step) => go([...node.path, step]);

  keepingFocus(byId("path"), steps(node.path, go));
  fill(byId("situation"), cardRow(node.board, 5), h("p", {}, situation(node)));
  const chances = node.player && node[node.player].strategy;
  if (!node.cards.length)
    keepingFocus(byId("choices"), actionButtons(node.actions, chances, take, node.sizes));
  else if (moved || !byId("choices").querySelector(".picker")) {
    keepingFocus(byId("choices"), [picker(node.cards, take)]);
  }
  if (moved) fill(byId("by-card"));
  warnIfRare(node.rare);
  showViews(node);
}

/** @param {string[]} path @param {(path: string[]) => void} go */
const steps = (path, go) =>
  ["start", ...path].map((step, length) =>
    stepButton(isCard(step) ? cardName(step) : actionName(step), length === path.length, () =>
      go(path.slice(0, length)),
    ),
  );

/** @param {SolvedNode} node */
function situation({ pot, stack, to_call, needed, player, locked, cards, path, frequency }) {
  const next = cards.length ? "Choose the next card" : "The hand is over";
  const reached = path.length ? ` · reached ${percent(frequency, 1)} of the time` : "";
  return [
    h("strong", {}, player ? `${SEATS[player]} acts` : next, locked && ", as locked"),
    h("br"),
    `Pot ${amount(pot)} · ${amount(stack)} behind${reached}`,
    to_call > 0 && h("br"),
    to_call > 0 && `${amount(to_call)} to call, which needs ${percent(needed)} equity`,
  ];
}

/** @param {string[]} cards Those that can come. @param {(step: string) => void} take */
function picker(cards, take) {
  const names = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
  const buttons = names.map((name) =>
    h(
      "button",
      {
        type: "button",
        "aria-label": spoken(name),
        "aria-disabled": !cards.includes(name),
        onclick: () => cards.includes(name) && take(name),
      },
      suitChip(name[1], name[0]),
    ),
  );
  const deck = h("div", "picker", buttons);
  arrowKeys(deck, RANKS.length);
  return deck;
}

/** @param {SolvedNode} node */
function showViews(node) {
  const views = /** @type {SolverSeat[]} */ (["oop", "ip"]).map((seat) => {
    const { combinations, equity, value } = node[seat];
    const totals = `${combinations.toFixed(1)} combinations · equity ${share(equity)} · value ${chips(value)}`;
    const onclick = () => {
      viewed = seat;
      showViews(node);
    };
    const attributes = { type: "button", "aria-pressed": seat === viewed, onclick };
    return h("button", attributes, SEATS[seat], " ", h("span", "small muted", totals));
  });
  keepingFocus(byId("views"), views);
  const measures = /** @type {Measure[]} */ (["strategy", "equity", "value"]).map((name) => {
    const onclick = () => {
      measure = name;
      showViews(node);
    };
    const attributes = { type: "button", class: "slim", "aria-pressed": name === measure, onclick };
    return h("button", attributes, sentence(name));
  });
  keepingFocus(byId("measures"), measures);
  const actions = node.player === viewed ? node.actions : [];
  const headings = ["Hand", "Weight", "Equity", "Value", ...actions.map(actionName)];
  showRange(node[viewed].hands, actions, (hands) => grid(headings, hands.map(row)), measure);
  showKinds(node[viewed], actions);
}

/** @param {GridHand} held */
function row(held) {
  const { hand, weight, equity, value } = held;
  const cards = [hand.slice(0, 2), hand.slice(2)].map(cardName);
  return [cards, weight.toFixed(2), share(equity), chips(value), ...choiceCells(held)];
}
