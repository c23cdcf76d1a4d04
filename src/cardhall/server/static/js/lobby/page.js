// The lobby.

import { api, reporting } from "../lib/api.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { password, playerName } from "../lib/memory.js";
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

/** @param {string} game */
function showCommands(game) {
  fill(
    byId("commands"),
    h("p", "muted", "A bot is a short Python file. Start one:"),
    copyable("the command that starts a bot", `cardhall new mybot.py --game ${game}`),
    h("p", "muted", "Create a table with an open seat, and let it sit down:"),
    copyable("the command that seats a bot", joinCommand()),
  );
}

byId("identity").addEventListener("submit", (event) => event.preventDefault());
keepTyped("name", playerName);
keepTyped("password", password);
reporting(byId("problem"), async () => {
  const [health, games] = await Promise.all([api("health"), api("games")]);
  byId("locked").hidden = !health.password;
  if (health.can_create) {
    showTiles(games);
    offerCreating(games);
  }
  const choice = inputById("create-game");
  choice.addEventListener("change", () => showCommands(choice.value));
  showCommands(games[0].name);
  keepListsFresh(games);
});
