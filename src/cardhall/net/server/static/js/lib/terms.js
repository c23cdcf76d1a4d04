// A table's stakes, options and rules in words.

import { rules as clicking } from "../games/plain.js";
import { counted, label } from "./words.js";

const USUAL_HANDS = 20;

/** @param {Table} table @param {GameInfo} [info] */
function unusualOptions(table, info) {
  const usual = { ...info?.options, ...info?.table_options };
  return Object.entries({ ...table.options, ...table.table_options })
    .filter(([name, value]) => name !== "seats" && `${value}` !== `${usual[name]?.default}`)
    .map(([name, value]) => {
      const setting =
        value === true ? "" : `: ${value === false ? "off" : [value].flat().join("/")}`;
      return { words: label(name) + setting, help: usual[name]?.help ?? "" };
    });
}

/** The length of a table from the lobby. @param {Offer} offer */
export function handsOf({ module, has_end }) {
  if (module.hands !== undefined) return module.hands;
  return has_end ? null : USUAL_HANDS;
}

/** @param {Table} table @param {GameModule} game @param {GameInfo} [info] @param {number} [hand] The one on show. */
export function termsOf(table, game, info, hand) {
  const { max_hands, clock } = table;
  const now = hand ?? table.hands + Number(table.status !== "finished");
  return [
    ...(game.terms?.(table, now) ?? unusualOptions(table, info).map(({ words }) => words)),
    ...(max_hands && max_hands > 1 ? [counted(max_hands, "hand")] : []),
    `${clock % 60 ? `${clock} s` : `${clock / 60} min`} a turn`,
  ].join(" · ");
}

/** "How to play" at this table. @param {Table} table @param {GameModule} game @param {GameInfo} [info] */
export function rulesOf(table, { rules, optionRules }, info) {
  if (typeof rules === "function") return [...rules(table), ...(optionRules?.(table) ?? [])];
  const options =
    optionRules?.(table) ??
    unusualOptions(table, info).map(({ words, help }) => `At this table: ${words}. (${help})`);
  if (rules !== clicking) return [...rules, ...options];
  return [...(info?.how_to_play ?? []), ...options, ...rules];
}
