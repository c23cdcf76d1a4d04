// An all-in's board, street by street. The server deals it at once, with the result.

import { api } from "/static/js/lib/api.js";

const SECONDS_A_STREET = 1.8;
/** The cards on the board before each street. @type {Record<string, number>} */
const DEALT_BEFORE = { flop: 0, turn: 3, river: 4 };

/**
 * @this {{ equityGame?(options: Table["options"]): string }} The game's own module.
 * @param {PokerView} view @param {Table} table @returns {Frame[]}
 */
export function runOut(view, table) {
  const shown = view.events.findLastIndex(({ kind }) => kind === "show");
  const stacks = view.stacks.map(
    (stack, seat) => (stack ?? 0) - view.payoffs[seat] - view.committed[seat],
  );
  const undecided = { over: false, showdown: [], stacks, payoffs: view.payoffs.map(() => 0) };
  const game = this.equityGame?.(table.options);
  return view.events.flatMap(({ kind }, place) => {
    if (shown < 0 || place < shown || !(kind in DEALT_BEFORE)) return [];
    const board = view.board.slice(0, DEALT_BEFORE[kind]);
    const before = { ...view, ...undecided, board, events: view.events.slice(0, place) };
    return {
      view: before,
      seconds: SECONDS_A_STREET,
      equities: game ? equities(before, game) : undefined,
    };
  });
}

/** By seat. A busy server may refuse, and the cards then come without them. @param {PokerView} view @param {string} game */
async function equities({ in_hand, shown, board }, game) {
  const players = in_hand.map((seat) => shown[seat].join(" "));
  const answer = await api("equity", { json: { game, players, board: board.join(" ") } }).catch(
    () => null,
  );
  return answer ? shown.map((_, seat) => answer.equities[in_hand.indexOf(seat)]) : undefined;
}
