// A table's stakes in words, and the news that they have risen.

import { amount, counted, sentence } from "/static/js/lib/words.js";

/** @param {unknown} chips One number, or several. */
const amounts = (chips) => [chips].flat().map(Number).map(amount).join("/");

/** @param {Table} table */
export function terms({ options, table_options }) {
  const { betting, blinds, ante, stack, limit } = options;
  const schedule = /** @type {[number, number[]][]} */ (table_options.schedule);
  const doubling = Number(table_options.double_every);
  return [
    sentence(`${betting}`) + (betting === "spread" ? ` to ${amounts(limit)}` : ""),
    `Blinds ${amounts(blinds)}`,
    ...schedule.map(([hand, level]) => `${amounts(level)} from hand ${hand}`),
    doubling > 0 && `Blinds double every ${doubling > 1 ? counted(doubling, "hand") : "hand"}`,
    [ante].flat().some(Boolean) && `Ante ${amounts(ante)}`,
    Array.isArray(table_options.prizes) && `Prizes ${amounts(table_options.prizes)}`,
    `Stacks ${amounts(stack)}${table_options.stacks === "reset" ? ", reset each hand" : ""}`,
  ].filter((words) => words !== false);
}

/** @param {PokerView} view @param {PokerView} before */
export function news({ big_blind }, before) {
  if (big_blind === before.big_blind) return null;
  const change = big_blind > before.big_blind ? "up" : "down";
  return `The blinds are ${change}: the big blind is now ${amount(big_blind)}.`;
}
