// The solver: setting a spot, and asking the server for one slice of the work after another.

import { Editor } from "../calculator/editor.js";
import { Field } from "../calculator/field.js";
import { showLink } from "../calculator/link.js";
import { api, oneAtATime, reporting } from "../lib/api.js";
import { byId, fill, inputById } from "../lib/dom.js";
import { copyable, meter } from "../lib/widgets.js";
import { counted, percent } from "../lib/words.js";
import { SEATS, showNode } from "./node.js";
import { argumentsOf, command, linked, linkTo } from "./spot.js";

const REDRAW_GROWTH = 1.4; // a node costs as much as a few iterations, so it is fetched ever less
const form = /** @type {HTMLFormElement} */ (byId("spot"));
const settings = [...form.querySelectorAll("input")];
/** @type {import("../calculator/field.js").Owner} */
const owner = { edited, removed() {}, selected: (field, reveal) => editor.select(field, reveal) };
const fields = {
  oop: new Field("hand", "", owner),
  ip: new Field("hand", "", owner),
  board: new Field("board", "", owner),
};
const editor = new Editor(() => Object.values(fields), fields.oop);

/**
 * @typedef {object} Study The solve on show.
 * @property {string[]} path The node that is wanted.
 * @property {{ path: string[], iterations: number } | null} drawn
 * @property {SolveAnswer | null} latest
 * @property {boolean} paused
 */

/** @type {Study | null} */
let study = null;

const inputs = () => [
  ...Object.entries(fields).map(([name, field]) => ({ name, input: field.input })),
  ...settings.map((input) => ({ name: input.name, input })),
];
const texts = () => Object.fromEntries(inputs().map(({ name, input }) => [name, input.value]));

const read = oneAtATime(async () => {
  const spot = () => ({ players: [fields.oop.text, fields.ip.text], board: fields.board.text });
  const asked = spot();
  const answer = await api("spot", { json: asked }).catch(() => null);
  if (!answer || JSON.stringify(asked) !== JSON.stringify(spot())) return;
  fields.oop.show(answer.players[0]);
  fields.ip.show(answer.players[1]);
  fields.board.show(answer.board);
  editor.show();
});

function edited() {
  byId("problem").textContent = "";
  showLink(linkTo(texts(), null));
  fill(byId("instead"), copyable("the command", command(texts())));
  editor.show();
  read();
}

const work = oneAtATime(async () => {
  for (let own = study; own && own === study; ) {
    const { path, drawn, latest } = own;
    const advance = !own.paused && !latest?.finished;
    const due = (drawn?.iterations ?? 0) * (advance ? REDRAW_GROWTH : 1);
    const draw = drawn?.path !== path || (latest?.iterations ?? 0) > due;
    if (!advance && !draw) return;
    try {
      const json = { spot: argumentsOf(texts()), advance, path: draw ? path : null };
      own.latest = await api("solve", { json });
      if (own === study) showAnswer(own, path);
    } catch (error) {
      if (own === study) fail(own, /** @type {Error} */ (error).message);
      return;
    }
  }
});

/** @param {Study} own @param {string[]} path The one that was asked for. */
function showAnswer(own, path) {
  const { node, iterations } = /** @type {SolveAnswer} */ (own.latest);
  if (node && path === own.path) {
    own.drawn = { path, iterations };
    showNode(node, go);
    byId("node").hidden = false;
  }
  // The server may have dropped the solve and begun it again.
  if (own.drawn && iterations < own.drawn.iterations) own.drawn = null;
  byId("failure").textContent = "";
  showStatus(own);
}

/** @param {Study} own @param {string} reason */
function fail(own, reason) {
  if (!own.latest) {
    change();
    byId("problem").textContent = reason;
    return;
  }
  own.paused = true;
  byId("failure").textContent = reason;
  showStatus(own);
}

/** @param {Study} own */
function showStatus({ latest, paused, drawn, path }) {
  const settled = drawn?.path === path && drawn.iterations === latest?.iterations;
  byId("node").ariaBusy = String(!settled);
  byId("pause").hidden = Boolean(latest?.finished && !paused);
  byId("pause").textContent = paused ? "Go on" : "Pause";
  if (!latest) {
    fill(byId("progress"), meter(0));
    return fill(byId("status"), "Starting… A server's first solve waits some seconds to compile.");
  }
  const { exploitability, iterations, target, finished } = latest;
  const ending = exploitability <= target ? "Solved" : "Stopped at the server's limit";
  fill(
    byId("status"),
    `${finished ? ending : paused ? "Paused" : "Solving"}: a perfect opponent would gain `,
    `${percent(exploitability, 2)} of the pot, after ${counted(iterations, "iteration")}`,
  );
  const way = Math.log(Math.max(exploitability, target)) / Math.log(target);
  fill(byId("progress"), meter(Math.max(way, 0)));
}

/** @param {string[]} path */
function go(path) {
  if (!study) return;
  study.path = path;
  showLink(linkTo(texts(), path));
  showStatus(study);
  work();
}

/** @param {string[]} path */
function solve(path) {
  study = { path, drawn: null, latest: null, paused: false };
  [byId("setup").hidden, byId("study").hidden, byId("node").hidden] = [true, false, true];
  byId("failure").textContent = "";
  fill(byId("command"), copyable("the command", command(texts())));
  byId("main").focus();
  go(path);
}

function change() {
  study = null;
  [byId("setup").hidden, byId("study").hidden] = [false, true];
  edited();
}

function load() {
  const given = linked();
  for (const { name, input } of inputs()) input.value = given.texts[name] ?? "";
  change();
  if (given.path) solve(given.path);
}

fields.oop.rename(SEATS.oop);
fields.ip.rename(SEATS.ip);
fields.board.rename("Board");
fill(
  byId("holdings"),
  Object.values(fields).map((field) => field.element),
);
for (const input of settings) input.addEventListener("input", edited);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  solve([]);
});
byId("by-line").addEventListener("submit", (event) => {
  event.preventDefault();
  const { value, placeholder } = inputById("line");
  reporting(byId("line-problem"), async () => {
    /** @type {Record<string, string | number>} */
    const spot = await api("preflop/spot", { json: { line: value || placeholder } });
    for (const { name, input } of inputs()) input.value = String(spot[name] ?? input.value);
    edited();
  });
});
byId("change").addEventListener("click", () => {
  change();
  byId("solve").focus();
});
byId("pause").addEventListener("click", () => {
  if (!study) return;
  study.paused = !study.paused;
  go(study.path);
});
addEventListener("hashchange", load);
load();
