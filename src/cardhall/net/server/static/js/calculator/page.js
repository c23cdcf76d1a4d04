// The equity calculator.

import { api, oneAtATime } from "../lib/api.js";
import { byId, fill, inputById } from "../lib/dom.js";
import { grid } from "../lib/widgets.js";
import { counted, percent, sentence } from "../lib/words.js";
import { showByHand, Z_95 } from "./by-hand.js";
import { Editor } from "./editor.js";
import { Field } from "./field.js";
import { linkedSpot, linkTo, MOST_PLAYERS, showLink } from "./link.js";

const game = /** @type {HTMLSelectElement} */ (byId("game"));
/** @type {import("./field.js").Owner} */
const owner = {
  edited,
  removed,
  selected: (field, reveal) => editor.select(field, reveal),
  handSize: () => Number(game.selectedOptions[0]?.dataset.cards),
};
const [board, dead] = [new Field("board", "", owner), new Field("dead", "", owner)];
/** @type {Field[]} */
let players = [];
/** @type {Spot | null} The present spot, once the server has found nothing wrong with it. */
let sound = null;

const fields = () => [...players, board, dead];
const editor = new Editor(fields, board, () => byHand());
const byHand = () => showByHand(game.value ? null : sound, players.indexOf(editor.current));
const spot = () => ({
  players: players.map((field) => field.text),
  board: board.text,
  dead: dead.text,
  game: game.value || undefined,
});

const read = oneAtATime(async () => {
  const asked = spot();
  const stale = () => linkTo(asked) !== linkTo(spot());
  const answer = await api("spot", { json: asked }).catch((error) => ({ error: error.message }));
  if (stale()) return;
  const readings = answer.players ? [...answer.players, answer.board, answer.dead] : [];
  for (const [index, reading] of readings.entries()) fields()[index].show(reading);
  editor.show();
  byId("problem").textContent = answer.error;
  sound = answer.ok ? asked : null;
  if (sound) calculate();
  else showEquity(null);
});

const calculate = oneAtATime(async () => {
  const asked = sound;
  if (!asked) return;
  try {
    const equity = await api("equity", { json: asked });
    if (asked === sound) showEquity(equity);
  } catch (error) {
    if (asked !== sound) return;
    byId("problem").textContent = /** @type {Error} */ (error).message;
    showEquity(null);
  }
});

function edited() {
  sound = null;
  byId("players").ariaBusy = "true";
  byId("method").textContent = "Working…";
  byId("by-hand").hidden = Boolean(game.value);
  byId("take-back").hidden = !editor.changedOutside;
  showLink(linkTo(spot()));
  editor.show();
  read();
}

/** Let Undo bring back the players and the cards as they are now. */
function remember() {
  const [lineUp, { current }, before] = [players, editor, spot()];
  editor.canUndo(() => {
    [board.input.value, dead.input.value, editor.current] = [before.board, before.dead, current];
    game.value = before.game ?? "";
    seat(lineUp);
  });
}

/** @param {Field} field */
function removed(field) {
  remember();
  seat(players.filter((each) => each !== field));
  byId("add").focus();
}

/** @param {Field[]} lineUp */
function seat(lineUp) {
  players = lineUp;
  for (const [index, field] of players.entries()) {
    field.rename(`Player ${index + 1}`);
    field.remove.disabled = players.length <= 2;
    field.showResult(null, index);
  }
  fill(
    byId("players"),
    players.map((field) => field.element),
  );
  inputById("add").disabled = players.length >= MOST_PLAYERS;
  if (!fields().includes(editor.current)) editor.current = players[0];
  edited();
}

/** @param {Spot} given */
function load(given) {
  game.value = given.game ?? "";
  if (game.selectedIndex < 0) game.selectedIndex = 0;
  const lineUp = given.players.map((text) => new Field("player", text, owner));
  [board.input.value, dead.input.value, editor.current] = [given.board, given.dead, lineUp[0]];
  seat(lineUp);
}

/** @param {Equity | null} equity */
function showEquity(equity) {
  for (const [index, field] of players.entries()) field.showResult(equity, index);
  byId("players").ariaBusy = "false";
  byId("method").textContent = equity && method(equity);
  fill(byId("endings"), equity && endings(equity.categories));
  byHand();
}

/** @param {Equity} equity */
function method({ exact, trials, stderr }) {
  if (exact) return `Exact, over ${counted(trials, "showdown")}`;
  return `Sampled from ${counted(trials, "deal")}, to within ±${percent(Z_95 * Math.max(...stderr), 2)}`;
}

/** @param {Equity["categories"]} chances */
function endings(chances) {
  const rows = Object.keys(chances[0]).map((name) => [
    sentence(name),
    ...chances.map((each) => (each[name] ? percent(each[name], 2) : "–")),
  ]);
  return grid(["By the river", ...players.map((field) => field.name)], rows);
}

board.rename("Board");
dead.rename("Dead cards");
fill(byId("shared"), board.element, dead.element);
game.addEventListener("change", edited);
byId("by-hand").addEventListener("toggle", byHand);
byId("add").addEventListener("click", () => {
  remember();
  editor.current = new Field("player", "", owner);
  seat([...players, editor.current]);
});
byId("reset").addEventListener("click", () => {
  remember();
  load({ players: ["", ""], board: "", dead: "", game: game.value });
});
byId("take-back").addEventListener("click", () => editor.undo());
addEventListener("hashchange", () => {
  if (!location.hash.includes("p=")) return;
  remember();
  load(linkedSpot());
});
load(linkedSpot());
