// Kariba's waterhole.

import { deal } from "/static/js/games/motion.js";
import { cardsOf, clockwise, controls, plate } from "/static/js/games/parts.js";
import { card } from "/static/js/lib/cards.js";
import { classes, fill, h } from "/static/js/lib/dom.js";
import { amount, counted } from "/static/js/lib/words.js";
import { ANIMALS, animalCard, herd, portrait, TINTS } from "./animals.js";

export const hands = 1;
export const tile = {
  pitch: "Herds chase weaker animals from a waterhole. A minute to learn.",
  art: () => ["mouse", "zebra", "giraffe", "leopard", "elephant"].map(animalCard),
  background: "var(--savanna)",
};
export const score = {
  heading: "Games won",
  of: (/** @type {Table} */ { totals }) => totals.map(amount),
};
export const readingTime = () => 4;
export const rules = [
  "On your turn, play one or more cards of one animal to the waterhole. You then draw back to five.",
  "If that animal now numbers three or more there, it chases away the nearest weaker animal present. You score a point for each card chased.",
  "Animals run from the mouse (1) to the elephant (8). Mice chase elephants, and nothing else.",
  "The game ends when the pile is empty and a player has no cards. The most points win.",
];

/** @param {Scene<KaribaView>} scene */
export function draw(scene) {
  const { view } = scene;
  const [own, ...others] = clockwise(view);
  const latest = lastTurn(view);
  const banks = ANIMALS.map((_, index) => bank(scene, index, latest));
  const pool = h("div", "pool", h("strong", {}, view.pile), "to draw");
  const picker = scene.play && picking(scene, banks);
  const felt = h(
    "div",
    "felt kariba",
    h(
      "div",
      "rivals",
      others.map((seat) => player(scene, seat)),
    ),
    h("div", { class: "waterhole", role: "group", "aria-label": "Waterhole" }, pool, banks),
    player(scene, own, picker?.cards),
  );
  deal(scene, [...felt.querySelectorAll(".player")], pool);
  return [felt, controls(latest && turnWords(scene, latest), picker?.prompt)];
}

/** @param {Scene<KaribaView>} scene @param {number} seat @param {Node[]} [pickable] */
function player(scene, seat, pickable) {
  const { view } = scene;
  const held = cardsOf(scene, seat, view.hand_sizes[seat]);
  return h(
    "div",
    { class: "player", role: "group", "aria-label": scene.names[seat] },
    h("div", "cards", pickable ?? held.map((name) => (name ? animalCard(name) : card(null)))),
    plate(scene, seat, counted(view.scores[seat], "point")),
  );
}

/** The cards that an event names, such as "2 zebras". @param {GameEvent} event */
function herdOf({ value }) {
  const count = parseInt(`${value}`, 10);
  return { count, animal: ANIMALS.find((animal) => herd(count, animal) === value) };
}

/** @typedef {{ play: GameEvent, chase?: GameEvent }} Turn */

/** @param {KaribaView} view @returns {Turn | null} */
function lastTurn({ events }) {
  const start = events.findLastIndex(({ kind }) => kind === "play");
  if (start < 0) return null;
  return { play: events[start], chase: events.slice(start).find(({ kind }) => kind === "take") };
}

/** @param {Scene<KaribaView>} scene @param {Turn} turn */
function turnWords({ names }, { play, chase }) {
  const words = ` plays ${play.value}${chase ? ` and chases away ${chase.value}` : ""}.`;
  return h("p", "outcome last-turn", h("bdi", {}, names[play.seat ?? 0]), words);
}

/**
 * One animal's place at the water, with what the last turn brought to it or chased from it.
 * @param {Scene<KaribaView>} scene @param {number} index @param {Turn | null} latest
 */
function bank({ view, fresh }, index, latest) {
  const [animal, count] = [ANIMALS[index], view.field[index]];
  const joined = latest && herdOf(latest.play).animal === animal;
  const chased = latest?.chase && herdOf(latest.chase);
  const fled = chased?.animal === animal;
  const now = fresh.some(({ kind }) => kind === "play");
  return h(
    "div",
    {
      class: classes({ bank: true, empty: !count, joined, fled, now }),
      role: "img",
      "aria-label": herd(count, animal),
      title: `${view.jungle[index]} unseen`,
      "--place": index,
      "--tint": TINTS[animal],
    },
    portrait(animal),
    h("span", "rank", index + 1),
    h("span", "name", animal),
    count > 0 && h("strong", "count", `×${count}`),
    fled && h("strong", "count", `−${chased.count}`),
  );
}

/**
 * The hand as buttons, and a preview of what the picked cards would chase.
 * @param {Scene<KaribaView>} scene @param {HTMLElement[]} banks
 */
function picking({ view, play }, banks) {
  const hand = /** @type {string[]} */ (view.hand);
  /** @type {number[]} Places in the hand. */
  let picked = [];
  const action = () => `${picked.length} ${hand[picked[0]]}`;
  const preview = h("p", { class: "preview", "aria-live": "polite" });
  const confirm = h("button", {
    type: "button",
    class: "primary",
    "aria-keyshortcuts": "P",
    onclick: () => play?.(action()),
  });
  const cards = hand.map((animal, place) =>
    h(
      "button",
      { type: "button", class: "pick", onclick: () => toggle(place) },
      animalCard(animal),
    ),
  );

  /** @param {number} place */
  function toggle(place) {
    const alike = picked.filter((other) => other !== place && hand[other] === hand[place]);
    picked = picked.includes(place) ? alike : [...alike, place];
    show();
  }

  function show() {
    const animal = hand[picked[0]];
    const prey = view.chases[action()];
    for (const [place, each] of cards.entries()) each.ariaPressed = `${picked.includes(place)}`;
    for (const [index, each] of banks.entries()) {
      each.classList.toggle("chosen", ANIMALS[index] === animal);
      each.classList.toggle("prey", ANIMALS[index] === prey?.animal);
    }
    confirm.disabled = !animal;
    fill(confirm, animal ? `Play ${herd(picked.length, animal)}` : "Play");
    if (!animal) fill(preview, "Pick one or more cards of one animal.");
    else if (!prey) fill(preview, "That would chase nothing yet.");
    else
      fill(
        preview,
        `That would chase ${herd(prey.count, prey.animal)}: ${counted(prey.count, "point")}.`,
      );
  }

  show();
  return { cards, prompt: [preview, confirm] };
}
