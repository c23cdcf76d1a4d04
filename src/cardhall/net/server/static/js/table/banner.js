// The strip above the table for one who has no move to wait for: out, finished or too late.

import { byId, fill, h } from "../lib/dom.js";

/** @param {string} words @param {() => unknown} onclick */
const button = (words, onclick, look = "") =>
  h("button", { type: "button", class: `slim ${look}`, onclick }, words);

/** @param {import("./client.js").TableClient} client @param {() => unknown} playAgain */
export function showBanner(client, playAgain) {
  const { table, seat, setting } = client;
  const playing = table.status === "playing";
  const out = seat !== null && table.out.includes(seat);
  const peoplePlayOn = table.seats.some(
    (each, index) => each && !each.bot && !each.left && !table.out.includes(index),
  );
  const mayPlayAgain =
    seat !== null && setting.server.can_create && (out || table.status === "finished");
  const mayRebuy = out && !client.skipping && Boolean(table.may_rebuy?.includes(seat));
  byId("ending-again").hidden = !mayPlayAgain;
  byId("ending-again").onclick = playAgain;
  const parts = [
    client.late && playing && h("span", {}, "The game has started, so you are watching."),
    out && h("span", {}, setting.game.out ?? "You are out of the game."),
    out && playing && client.skipping && h("span", "muted", "Skipping to the end…"),
    mayRebuy && button("Rebuy", () => client.socket?.send({ type: "rebuy" }), "primary"),
    mayPlayAgain && !mayRebuy && button("Play again", playAgain, "primary"),
    out &&
      playing &&
      !peoplePlayOn &&
      !client.skipping &&
      button("Skip to the end", () => client.skip()),
  ].filter((part) => part !== false);
  // Redrawn only on a change, so that a quick table never takes a button from under a finger.
  const banner = byId("banner");
  if (banner.textContent !== parts.map((part) => part.textContent).join("")) fill(banner, parts);
}
