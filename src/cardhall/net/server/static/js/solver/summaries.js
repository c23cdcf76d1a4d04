// A node by kind of hand, and by the card that comes next.

import { cardName } from "../lib/cards.js";
import { byId, fill, h } from "../lib/dom.js";
import { grid } from "../lib/widgets.js";
import { percent, sentence } from "../lib/words.js";
import { actionName, chips, share } from "./chart.js";

/** @param {SolvedRange} range @param {string[]} actions */
export function showKinds({ kinds }, actions) {
  const rows = kinds.map((each) => [
    sentence(each.kind),
    share(each.share),
    share(each.equity),
    chips(each.value),
    ...(each.strategy ?? []).map((chance) => percent(chance)),
  ]);
  const headings = ["Kind", "Share", "Equity", "Value", ...actions.map(actionName)];
  fill(byId("kinds"), grid(headings, rows));
}

/** @param {CardSummary[]} cards @param {(card: string) => void} take */
export function cardTable(cards, take) {
  const solved = cards.some(({ value }) => value[0] !== null);
  const actions = solved ? cards[0].actions : [];
  const rows = cards.map(({ card, equity, value, strategy }) => [
    h("button", { type: "button", class: "slim", onclick: () => take(card) }, cardName(card)),
    share(equity[0]),
    ...(solved ? [chips(value[0])] : []),
    ...actions.map((_, at) => share(strategy?.[at])),
  ]);
  const more = " Each card takes a solve of its own, so for strategies use --by-card.";
  return [
    h("p", "muted", "For the range out of position.", !solved && more),
    grid(["Card", "Equity", ...(solved ? ["Value"] : []), ...actions.map(actionName)], rows),
  ];
}
