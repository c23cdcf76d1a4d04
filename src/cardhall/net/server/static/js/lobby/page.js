// The lobby.

import { gameModule } from "../games/index.js";
import { api, reporting } from "../lib/api.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { password, playerName } from "../lib/memory.js";
import { handsOf } from "../lib/terms.js";
import { copyable, joinCommand } from "../lib/widgets.js";
import { offerCreating } from "./create.js";
import { keepListsFresh } from "./lists.js";
import { showTiles } from "./tiles.js";

/** @param {string} id @param {typeof playerName} memory */
function keepTyped(id, memory) {
  const input = inputById(id);
  input.value ||= memory.get() ?? "";
  input.addEventListener("input", () => memory.set(input.value));
}

/** @param {Offer} offer @param {Health} server */
function showCommands(offer, server) {
  const [{ name }, { title }, hands] = [offer, offer.module, handsOf(offer)];
  const table = [`--new ${name}`, ...(hands ? [`--hands ${hands}`] : []), "--pace 1"];
  fill(
    byId("commands"),
    h("p", "muted", `A bot is a short Python file. Start one for ${title}:`),
    copyable("the command that starts a bot", `cardhall new mybot.py --game ${name}`),
    h("p", "muted", `Seat it at the table of ${title} that has waited longest:`),
    copyable("the command that seats a bot", joinCommand("", server, `--game ${name}`)),
    server.can_create && [
      h("p", "muted", "Or against this server’s bots. It prints the link at which to watch:"),
      copyable("the command that opens a table", joinCommand("", server, ...table)),
    ],
  );
}

byId("identity").addEventListener("submit", (event) => event.preventDefault());
keepTyped("name", playerName);
keepTyped("password", password);
reporting(byId("problem"), async () => {
  const [health, described] = await Promise.all([api("health"), api("games")]);
  /** @param {GameInfo} game */
  const withModule = async (game) => ({ ...game, module: await gameModule(game.name) });
  /** @type {Offer[]} */
  const games = await Promise.all(described.map(withModule));
  byId("locked").hidden = !health.password;
  if (health.can_create) {
    showTiles(games);
    offerCreating(games);
  }
  const choice = inputById("create-game");
  const commands = () =>
    showCommands(games.find(({ name }) => name === choice.value) ?? games[0], health);
  choice.addEventListener("change", commands);
  byId("name").addEventListener("input", commands);
  commands();
  keepListsFresh(games);
});
