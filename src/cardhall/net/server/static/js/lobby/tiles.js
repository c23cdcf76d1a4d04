// One click to play each game against bots, or to watch bots play it.

import { byId, fill, h } from "../lib/dom.js";
import { handsOf } from "../lib/terms.js";
import { openTable } from "./opening.js";

const PACE = 1;
const LEISURELY_CLOCK = 600;

/** @param {Offer} game @param {boolean} seated */
function start(game, seated) {
  const [seats, hands] = [game.module.tile?.seats ?? game.seats, handsOf(game)];
  const bots = Array.from({ length: seats }, (_, seat) =>
    seated && !seat ? null : game.bots[0].name,
  );
  const options = game.module.usualOptions;
  const request = { game: game.name, options, bots, hands, pace: PACE, clock: LEISURELY_CLOCK };
  return openTable(request, seated ? 0 : null, byId("problem"));
}

/** @param {Offer} game */
function tile(game) {
  const { title, tile } = game.module;
  if (!tile) return null;
  return h(
    "section",
    "tile",
    h("div", { class: "fan", "aria-hidden": true, "--background": tile.background }, tile.art()),
    h("h2", {}, title),
    h("p", "muted", tile.pitch),
    h(
      "div",
      "row",
      h("button", { class: "primary", onclick: () => start(game, true) }, `Play ${title}`),
      h(
        "button",
        { "aria-label": `Watch bots play ${title}`, onclick: () => start(game, false) },
        "Watch bots",
      ),
    ),
  );
}

/** @param {Offer[]} games */
export function showTiles(games) {
  const others = games
    .filter((game) => !game.module.tile)
    .map((game) =>
      h(
        "button",
        { class: "slim", title: game.summary, onclick: () => start(game, true) },
        `Play ${game.module.title}`,
      ),
    );
  fill(byId("games"), games.map(tile));
  fill(byId("other-games"), others.length > 0 && "Also here:", others);
}
