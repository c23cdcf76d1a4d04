// The lists that change while the lobby is open: the tables and the leaderboard.

import { api, oneAtATime, reporting } from "../lib/api.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { privateTables, seatToken } from "../lib/memory.js";
import { termsOf } from "../lib/terms.js";
import { botTag, grid } from "../lib/widgets.js";
import { counted, percent, sentence, signed } from "../lib/words.js";

const REFRESH_MS = 3000;
const FINISHED_SHOWN = 3;
const RANKS_AT_FIRST = 10;
const MORE_RANKS = 50;
const RANKS_AN_ANSWER = 200;
const rankedGame = inputById("ranked-game");
/** @type {Map<string, string>} What each list was last drawn from. */
const drawn = new Map();
/** @type {Map<string, Offer>} */
const offered = new Map();
let ranksWanted = RANKS_AT_FIRST;

/** Redraw only on a change, which leaves the keyboard's focus alone. @param {string} id @param {unknown} data @param {() => Node[]} draw */
function update(id, data, draw) {
  if (drawn.get(id) === JSON.stringify(data)) return;
  drawn.set(id, JSON.stringify(data));
  fill(byId(id), draw());
}

/** @param {Table} table */
function tableRow(table) {
  const { id, game, status, seats, hands } = table;
  const offer = offered.get(game);
  const open = seats.filter((seat) => !seat).length;
  const state = {
    waiting: counted(open, "open seat"),
    playing: `hand ${hands + 1}`,
    finished: "finished",
  };
  /** @param {string} words @param {string} href */
  const link = (words, href, look = "") => h("a", { class: `button slim ${look}`, href }, words);
  const mine = seatToken(id).get() && status !== "finished";
  const names = seats.flatMap((seat) => seat?.name ?? []);
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h(
        "p",
        "row",
        h("strong", {}, offer?.module.title ?? game),
        h("span", "tag", state[status]),
        table.private && h("span", "tag", "private"),
      ),
      h("p", "muted small", names.join(", ") || "Nobody yet"),
      offer && h("p", "terms muted small", termsOf(table, offer.module, offer)),
    ),
    mine && link("Return", `/table/${id}`, "primary"),
    !mine && status === "waiting" && link("Join", `/table/${id}`, "primary"),
    !mine && link(status === "finished" ? "See" : "Watch", `/table/${id}?watch`),
  );
}

/** @param {Standing[]} standings */
function leaderboard(standings) {
  if (!standings.length) return h("p", "muted", "Finish a public table to be the first here.");
  const { unit } = standings[0];
  const rows = standings.map(({ name, bot, user_bot, tables, wins, mean }, index) => [
    h("span", "row", h("span", "muted", index + 1), h("bdi", {}, name), botTag({ bot, user_bot })),
    wins,
    tables,
    unit === "win rate" ? percent(mean) : signed(mean),
  ]);
  return grid(["Player", "Wins", "Tables", unit.includes("/") ? unit : sentence(unit)], rows);
}

/** At least this many, if there are. @param {number} count */
async function leaders(count) {
  const path = `leaderboard?game=${encodeURIComponent(rankedGame.value)}`;
  /** @type {Standing[]} */
  const found = [];
  for (let offset = 0; offset < count && found.length === offset; offset += RANKS_AN_ANSWER) {
    found.push(...(await api(`${path}&offset=${offset}`)));
  }
  return found;
}

/** The private tables that this browser has been to, while they last. @returns {Promise<Table[]>} */
async function ownPrivateTables() {
  const asked = privateTables.all().map(async (id) => {
    const table = await api(`tables/${id}`).catch((error) => {
      if (error.cause !== "not_found") throw error;
    });
    if (table && table.status !== "finished") return [table];
    privateTables.keep(id, false);
    return [];
  });
  return (await Promise.all(asked)).flat();
}

const refresh = oneAtATime(() =>
  reporting(byId("tables-problem"), async () => {
    const [own, live, finished, standings] = await Promise.all([
      ownPrivateTables(),
      api("tables"),
      api(`tables?status=finished&limit=${FINISHED_SHOWN}`),
      leaders(ranksWanted + 1),
    ]);
    const tables = [...own.toReversed(), ...live.toReversed(), ...finished];
    const none = h("li", "muted", "No tables yet. Start a game above, or create a table.");
    update("tables", tables, () => (tables.length ? tables.map(tableRow) : [none]));
    const shown = standings.slice(0, ranksWanted);
    update("leaderboard", shown, () => [leaderboard(shown)]);
    byId("more-ranks").hidden = shown.length === standings.length;
  }),
);

/** @param {Offer[]} games */
export function keepListsFresh(games) {
  for (const game of games) offered.set(game.name, game);
  fill(
    rankedGame,
    games.map(({ name, module }) => h("option", { value: name }, module.title)),
  );
  rankedGame.addEventListener("change", refresh);
  byId("more-ranks").addEventListener("click", () => {
    ranksWanted += MORE_RANKS;
    refresh();
  });
  setInterval(() => document.hidden || refresh(), REFRESH_MS);
  refresh();
}
