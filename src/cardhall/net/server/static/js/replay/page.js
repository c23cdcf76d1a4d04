// The replay page: choosing a source, a hand and a seat.

import { gameModule } from "../games/index.js";
import { api, oneAtATime, reporting } from "../lib/api.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { followSeat } from "../lib/windows.js";
import { fileSource, tableSource } from "./sources.js";
import { showHand, showNoHand } from "./stepper.js";

/** @typedef {import("./sources.js").Source} Source */

const [problem, number, viewer] = [byId("problem"), inputById("number"), inputById("viewer")];
/** @type {{ source: Source, place: number } | null} What the page and its address show. */
let shown = null;
/** @type {string | null} Whose decisions are reviewed. It carries over from hand to hand. */
let followed = null;
/** @type {number | null} A seat just chosen in the hand that is showing. */
let chosenSeat = null;

/** Bring the hand's number, the links and the address into step. @param {Source} source @param {number} place */
function showPlace(source, place) {
  shown = { source, place };
  const { table } = source;
  inputById("earlier").disabled = !source.has(place - 1);
  inputById("later").disabled = !source.has(place + 1);
  byId("choosing").hidden = false;
  byId("viewer-field").hidden = table !== null;
  byId("table-link").hidden = table === null;
  byId("table-link").setAttribute("href", `/table/${encodeURIComponent(table ?? "")}`);
  const query = table ? `?${new URLSearchParams({ table, hand: `${place}` })}` : "";
  history.replaceState(null, "", location.pathname + query);
}

/** @param {Source} source @param {number} place */
async function openHand(source, place) {
  const seat = chosenSeat;
  chosenSeat = null;
  if (!Number.isInteger(place) || place < 1) throw new Error("Hands count from 1.");
  const opened = await source.open(place, seat ?? followed).catch((error) => {
    // One bad hand among others has its place, so that Next gets past it.
    if (error.cause === "unplayable" && source.usable) {
      showPlace(source, place);
      showNoHand(`Hand ${place}`);
      fill(viewer);
    }
    throw error;
  });
  const { players, seat: own, known_seats } = opened.replay;
  if (own !== null && (seat !== null || followed === null) && known_seats?.length)
    followed = players[own];
  const options = players.map((name, each) =>
    h(
      "option",
      { value: each, selected: each === own },
      name + (known_seats?.includes(each) === false ? " (cards unknown)" : ""),
    ),
  );
  fill(viewer, options);
  showPlace(source, place);
  await showHand(opened, seat !== null);
}

/** @param {() => Promise<unknown>} work */
async function busily(work) {
  byId("stage").ariaBusy = "true";
  await reporting(problem, work);
  byId("stage").ariaBusy = "false";
}

const show = oneAtATime(async () => {
  const [source, asked] = [shown?.source, number.value];
  if (source) await busily(() => openHand(source, Number(asked)));
  if (shown && number.value === asked) number.value = String(shown.place);
});

/** A source that fails to open leaves the present one showing. @param {() => Promise<Source>} opening */
async function use(opening, place = 1) {
  const before = { source: shown?.source, followed };
  await busily(async () => {
    const source = await opening();
    followed = null;
    await openHand(source, place);
  });
  if (shown?.source === before.source) followed = before.followed;
  if (shown) number.value = String(shown.place);
}

/** @param {Blob | undefined} file */
const useFile = (file) => file && use(() => fileSource(file));

number.addEventListener("change", show);
for (const [id, by] of Object.entries({ earlier: -1, later: 1 })) {
  byId(id).addEventListener("click", () => {
    number.value = String((number.valueAsNumber || 1) + by);
    show();
  });
}
viewer.addEventListener("change", () => {
  chosenSeat = Number(viewer.value);
  show();
});
// Emptied first, so that choosing a file again after mending it counts as a change.
byId("file").addEventListener("click", () => {
  inputById("file").value = "";
});
byId("file").addEventListener("change", () => useFile(inputById("file").files?.[0]));
byId("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  useFile(new Blob([inputById("text").value]));
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  useFile(event.dataTransfer.files[0]);
});

/** Offer the example of the first game that has one. */
async function offerExample() {
  for (const { name } of await api("games")) {
    const { example } = await gameModule(name);
    if (!example) continue;
    byId("example").onclick = () =>
      use(async () => fileSource(await (await fetch(example)).blob()));
    byId("example").hidden = false;
    return;
  }
}

/** A page cannot bring another window forward, but it can get out of the way. @param {Event} event */
function backToOtherWindow(event) {
  event.preventDefault();
  if (history.length === 1) close();
  byId("table-link").textContent = "You are at this table in another tab or window";
}

const asked = new URLSearchParams(location.search);
const table = asked.get("table");
if (table) {
  followSeat(table, (held) => {
    byId("table-link").onclick = held ? backToOtherWindow : null;
  });
  use(() => tableSource(table), Number(asked.get("hand") ?? 1));
} else reporting(problem, offerExample);
