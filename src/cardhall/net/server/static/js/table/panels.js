// What surrounds the game: the players and the result.

import { byId, fill, h } from "../lib/dom.js";
import { nicknames } from "../lib/names.js";
import { botTag, grid } from "../lib/widgets.js";
import { listed, signed } from "../lib/words.js";

const ENDINGS = {
  played: "The game is over",
  left: "The players have left",
  abandoned: "The table was abandoned",
  error: "The server had to stop this table",
};

/** @param {Table} table @param {number} seat */
export const hasStandIn = (table, seat) => table.seats[seat]?.left && !table.out.includes(seat);

/** @param {Table} table */
export const namesAt = (table) =>
  nicknames(table).map((name, seat) => name + (hasStandIn(table, seat) ? " (bot)" : ""));

/** @param {Table} table @param {number} index @param {number | null} own */
export function occupant(table, index, own) {
  const seat = table.seats[index];
  if (!seat) return h("span", "muted", "Open seat");
  const away = !seat.bot && !seat.connected && table.status !== "finished";
  const name = nicknames(table)[index];
  const tags = [
    index === own && "you",
    table.out.includes(index) && "out",
    hasStandIn(table, index) ? "left: a bot plays" : seat.left ? "left" : away && "away",
  ];
  return h(
    "span",
    "row",
    h("bdi", {}, name),
    name === seat.name ? botTag(seat) : h("span", "tag", `bot: ${seat.name}`),
    tags.map((tag) => tag && h("span", "tag", tag)),
  );
}

/** @param {Table} table @param {number | null} own @param {GameModule} game @param {View | null} view */
export function showPlayers(table, own, { score }, view) {
  const sheet = table.score_sheet && (table.score_sheet.at(-1) ?? table.totals);
  const scores = score?.of(table, view) ?? sheet ?? table.totals.map(signed);
  const rows = table.seats.map((_, index) => [occupant(table, index, own), scores[index]]);
  showReplays(table);
  fill(
    byId("players"),
    grid(["Player", score?.heading ?? (sheet ? "Score" : "Net")], rows),
    table.spectators > 0 && h("p", "muted small", `${table.spectators} watching`),
  );
}

/** A link to every finished hand, the latest first. @param {Table} table */
function showReplays({ id, hands }) {
  const links = byId("replays");
  byId("replaying").hidden = !hands;
  for (let hand = Number(links.firstChild?.textContent ?? 0) + 1; hand <= hands; hand++) {
    const href = `/replay?table=${id}&hand=${hand}`;
    const look = { class: "button", target: "_blank", "aria-label": `Replay hand ${hand}` };
    links.prepend(h("a", { href, ...look }, hand));
  }
}

/** @param {Table} table @param {number | null} own */
export function resultWords(table, own) {
  if (!table.winners.length) return ENDINGS[table.ending ?? "played"];
  const team = table.teams.find((seats) => seats.includes(table.winners[0])) ?? [];
  const tied = table.winners.length > team.length;
  const winners = listed(table.winners.map((seat) => namesAt(table)[seat]));
  if (tied) return `${winners} share the win`;
  if (own !== null && team.includes(own) && !table.seats[own]?.left)
    return team.length > 1 ? "Your team wins!" : "You win!";
  return `${winners} ${team.length > 1 ? "win" : "wins"}`;
}
