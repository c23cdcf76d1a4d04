// A spot in the page's address. It lies after the #, so that a long range never meets a URL limit.

import { byId, fill } from "../lib/dom.js";
import { copyable } from "../lib/widgets.js";

/** @type {Spot} */
const EXAMPLE = { players: ["Ah Kh", "Qs Qd"], board: "", dead: "" };
export const MOST_PLAYERS = 10;
const ADDRESS_DELAY_MS = 150;
let addressTimer = 0;

/** @returns {Spot} */
export function linkedSpot() {
  const parts = new URLSearchParams(location.hash.slice(1));
  if (!parts.has("p")) return EXAMPLE;
  const [first, second = "", ...rest] = parts.getAll("p").slice(0, MOST_PLAYERS);
  return {
    players: [first, second, ...rest],
    board: parts.get("board") ?? "",
    dead: parts.get("dead") ?? "",
    game: parts.get("game") ?? "",
  };
}

/** @param {Spot} spot */
export function linkTo({ players, board, dead, game }) {
  const parts = new URLSearchParams(players.map((text) => ["p", text]));
  if (game) parts.set("game", game);
  if (board) parts.set("board", board);
  if (dead) parts.set("dead", dead);
  return `${location.origin}${location.pathname}#${parts}`;
}

/** Offer a link for copying, and make it the page's address. @param {string} link */
export function showLink(link) {
  fill(byId("link"), copyable("the link", link));
  // Safari throws if the address changes a hundred times in a few seconds, as in painting.
  clearTimeout(addressTimer);
  const replaced = location.href;
  addressTimer = setTimeout(() => {
    // Unless Back, or a pasted link, has changed the address meanwhile.
    if (location.href === replaced) history.replaceState(null, "", link);
  }, ADDRESS_DELAY_MS);
}
