// The solver: setting a spot, and asking the server for one slice of the work after another.

import { Editor } from "../calculator/editor.js";
import { Field } from "../calculator/field.js";
import { showLink } from "../calculator/link.js";
import { api, oneAtATime, reporting } from "../lib/api.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { copyable, meter } from "../lib/widgets.js";
import { counted, percent } from "../lib/words.js";
import { prefer } from "./chart.js";
import { startDrill, stopDrill } from "./drill.js";
import { showLockForm, showLocks } from "./locks.js";
import { SEATS, showNode } from "./node.js";
import { argumentsOf, command, linked, linkTo } from "./spot.js";
import { cardTable } from "./summaries.js";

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
const editor = new Editor(() => Object.values(fields), fields.board);

/**
 * @typedef {object} Study The solve on show.
 * @property {string[]} path The node that is wanted.
 * @property {{ path: string[], iterations: number } | null} drawn
 * @property {SolveAnswer | null} latest
 * @property {boolean} paused
 */

/** @type {Study | null} */
let study = null;
/** @type {string[]} */
let locks = [];
/** @type {string | null} The server's name for a saved solution that is on show. */
let file = null;

const inputs = () => [
  ...Object.entries(fields).map(([name, field]) => ({ name, input: field.input })),
  ...settings.map((input) => ({ name: input.name, input })),
];
const texts = () => Object.fromEntries(inputs().map(({ name, input }) => [name, input.value]));

/** @param {string[]} path */
const placeOf = (path) => ({ spot: argumentsOf(texts()), locks: file ? [] : locks, file, path });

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
  showLink(linkTo(texts(), null, locks));
  showLocks(locks, relock);
  fill(byId("instead"), copyable("the command", command(texts(), locks)));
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
      const json = { ...placeOf(path), advance, draw };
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
  const { node, iterations, notes } = /** @type {SolveAnswer} */ (own.latest);
  if (node && path === own.path) {
    own.drawn = { path, iterations };
    showNode(node, go);
    showLockForm(node, locks, relock);
    byId("practise").hidden = node.actions.length < 2;
    byId("compare").hidden = !node.cards.length;
    byId("node").hidden = !byId("drill").hidden;
  }
  // The server may have dropped the solve and begun it again.
  if (own.drawn && iterations < own.drawn.iterations) own.drawn = null;
  byId("failure").textContent = "";
  fill(byId("notes"), notes.join(" "));
  showStatus(own);
}

/** @param {Study} own @param {string} reason */
function fail(own, reason) {
  if (!own.latest) {
    change();
    byId("problem").textContent = reason;
    const more = /** @type {HTMLDetailsElement} */ (byId("more"));
    more.open ||= [...more.querySelectorAll("input")].some((input) => input.value);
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
  for (const id of ["practise", "compare"]) inputById(id).disabled = !(settled && latest?.finished);
  byId("pause").hidden = Boolean(latest?.finished && !paused);
  byId("pause").textContent = paused ? "Go on" : "Pause";
  if (!latest) {
    fill(byId("progress"), meter(0));
    return fill(byId("status"), "Starting… A server's first solve waits some seconds to compile.");
  }
  const { exploitability, iterations, target, finished, estimate, later } = latest;
  if (exploitability === null) {
    fill(byId("progress"), meter(1));
    return fill(
      byId("status"),
      h("strong", {}, "An estimate"),
      " of the flop. Choose a turn to solve that exactly.",
    );
  }
  const from = later ? ` from the ${estimate ? "estimate’s" : "saved"} ranges` : "";
  const ending = exploitability <= target ? "Solved" : "Stopped at the server's limit";
  fill(
    byId("status"),
    `${finished ? ending : paused ? "Paused" : "Solving"}${from}: a perfect opponent would gain `,
    `${percent(exploitability, 2)} of the pot, after ${counted(iterations, "iteration")}`,
  );
  const way = Math.log(Math.max(exploitability, target)) / Math.log(target);
  fill(byId("progress"), meter(Math.max(way, 0)));
}

/** Each step is a place in the browser's history, so that Back goes up a node. @param {string[]} path */
function go(path) {
  const link = linkTo(texts(), path, locks);
  if (link !== location.href) history.pushState(null, "", link);
  show(path);
}

/** @param {string[]} path */
function show(path) {
  if (!study) return;
  stopDrill();
  study.path = path;
  showLink(linkTo(texts(), path, locks));
  showStatus(study);
  work();
}

/** @param {string[]} path @param {typeof go} arrive */
function solve(path, arrive = go) {
  stopDrill();
  study = { path, drawn: null, latest: null, paused: false };
  [byId("setup").hidden, byId("study").hidden, byId("node").hidden] = [true, false, true];
  for (const id of ["failure", "notes", "by-card"]) fill(byId(id));
  fill(byId("command"), copyable("the command", command(texts(), locks)));
  showLocks(locks, relock);
  byId("main").focus();
  arrive(path);
}

/** @param {string[]} wanted */
function relock(wanted) {
  [locks, file] = [wanted, null];
  if (study) solve(study.path);
  else edited();
}

function change() {
  stopDrill();
  [study, file] = [null, null];
  [byId("setup").hidden, byId("study").hidden] = [false, true];
  edited();
}

function load() {
  const given = linked();
  const before = linkTo(texts(), null, locks);
  for (const { name, input } of inputs()) input.value = given.texts[name] ?? "";
  locks = given.locks;
  if (study && given.path && before === linkTo(texts(), null, locks)) return show(given.path);
  if (/^([2-9TJQKA][cdhs]){2}$/.test(given.texts.hand ?? "")) prefer(given.texts.hand);
  change();
  if (given.path) solve(given.path, show);
}

/** @param {Blob} chosen */
async function open(chosen) {
  const saved = await api("solve/open", { file: chosen });
  for (const { name, input } of inputs()) input.value = String(saved.spot[name] ?? "");
  [locks, file] = [saved.locks, saved.file];
  solve([]);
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
  history.pushState(null, "", linkTo(texts(), null, locks));
  change();
  byId("solve").focus();
});
byId("pause").addEventListener("click", () => {
  if (!study) return;
  study.paused = !study.paused;
  show(study.path);
});
form.addEventListener(
  "invalid",
  ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
  true,
);
byId("file").addEventListener("change", async () => {
  const chosen = inputById("file").files?.[0];
  if (chosen) await reporting(byId("file-problem"), () => open(chosen));
  inputById("file").value = "";
});
byId("practise").addEventListener("click", () =>
  startDrill("solve/drill", placeOf(study?.path ?? [])),
);
byId("compare").addEventListener("click", () =>
  reporting(byId("failure"), async () => {
    const path = study?.path ?? [];
    const { cards } = await api("solve/cards", { json: placeOf(path) });
    if (path === study?.path)
      fill(
        byId("by-card"),
        cardTable(cards, (card) => go([...path, card])),
      );
  }),
);
addEventListener("hashchange", load);
load();
