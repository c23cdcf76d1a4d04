// A table's stakes in words, and the news that they have risen.

import { amount, counted, sentence } from "/static/js/lib/words.js";

/** @param {unknown} chips One number, or several. */
const amounts = (chips) => [chips].flat().map(Number).map(amount).join("/");

/** @param {unknown} antes */
const anteWords = (antes) => {
  const paid = [antes].flat().map(Number);
  return paid.some(Boolean) && `Ante ${amounts(new Set(paid).size > 1 ? paid : paid[0])}`;
};

/** The server says what is played, as doubling changes a schedule too. @param {Table} table @param {number} hand */
export function terms({ options, table_options, levels = [], max_hands }, hand) {
  const { betting, stack, limit } = options;
  const now = levels.findLast((level) => level.hand <= hand);
  const coming = levels.filter(
    (level) => level.hand > hand && level.hand <= (max_hands ?? Infinity),
  );
  const doubling = Number(table_options.double_every);
  const blinds = [now?.blinds ?? options.blinds].flat().filter(Boolean);
  const stacks = { reset: ", reset each hand", rebuy: ", with rebuys" };
  return [
    sentence(`${betting}`) + (betting === "spread" ? ` to ${amounts(limit)}` : ""),
    `${blinds.length > 1 ? "Blinds" : "Blind"} ${amounts(blinds)}`,
    anteWords(now?.antes ?? options.ante),
    ...coming.map((level) => `${amounts(level.blinds.filter(Boolean))} from hand ${level.hand}`),
    doubling > 0 && `Blinds double every ${doubling > 1 ? counted(doubling, "hand") : "hand"}`,
    Array.isArray(table_options.prizes) && `Prizes ${amounts(table_options.prizes)}`,
    `Stacks ${amounts(stack)}${Reflect.get(stacks, `${table_options.stacks}`) ?? ""}`,
  ].filter((words) => words !== false);
}

/** @param {Table} table */
export function optionRules({ options, table_options }) {
  const betting = {
    "no-limit": "No-limit: a bet is at least the big blind, and may be all your chips.",
    "pot-limit": "Pot-limit: you may raise by at most what the pot holds after your call.",
    limit:
      "Limit: a bet or a raise is one big blind, and two from the turn. A street has at most a bet and three raises.",
    spread: `Spread: a raise adds from 1 to ${amounts(options.limit)}, and you may raise once a street. There is no all-in: if you cannot pay, you fold.`,
  };
  const stacks = {
    carry: "Chips carry over from hand to hand. Without any, you are out.",
    reset: "Every hand starts from the same stacks.",
    rebuy: "If your chips run out you may rebuy for a starting stack. Bots always do.",
  };
  const { double_every, schedule, prizes } = table_options;
  return [
    Reflect.get(betting, `${options.betting}`),
    anteWords(options.ante) && "An ante goes into the pot before each deal.",
    (double_every || `${schedule ?? ""}`) &&
      "The blinds change as the hands go by. The next level is above the list of players.",
    Reflect.get(stacks, `${table_options.stacks}`),
    Array.isArray(prizes) && `The last with chips wins, and the places pay ${amounts(prizes)}.`,
  ].filter(Boolean);
}

/** @param {PokerView} view @param {PokerView} before */
export function news({ big_blind }, before) {
  if (big_blind === before.big_blind) return null;
  const change = big_blind > before.big_blind ? "up" : "down";
  return `The blinds are ${change}: the big blind is now ${amount(big_blind)}.`;
}
