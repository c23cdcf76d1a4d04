// The Hearts table.

import { controls, markCards } from "/static/js/games/parts.js";
import { cardPrompt, pickableHand, takerLine, trickTable } from "/static/js/games/tricks.js";
import { card, cardName, suitChip } from "/static/js/lib/cards.js";
import { h } from "/static/js/lib/dom.js";
import { counted } from "/static/js/lib/words.js";
import { passing } from "./passing.js";

export const tile = {
  pitch: "Duck the hearts and the queen of spades, or take them all. The lowest score wins.",
  art: () => ["2h", "9h", "Qs", "Kh", "Ah"].map(card),
  background: "radial-gradient(#7a2433, #4a1520)",
};
/** @param {Table} table */
export function rules({ options }) {
  const { passing, target, queen_breaks_hearts, jack_of_diamonds } = options;
  const fixed = passing === "none" ? "No cards are passed." : `First pass three cards ${passing}.`;
  return [
    `Everyone plays for themselves, and points are bad. When a score reaches ${target}, the lowest wins.`,
    passing === "rotate"
      ? "First pass three cards: left, then right, then across in the next hands, and none in the fourth."
      : fixed,
    "The two of clubs leads. Follow suit if you can. The highest card of that suit takes the trick.",
    `No heart, nor the queen of spades, may be thrown on the first trick. Hearts may not be led until ${queen_breaks_hearts ? "a heart or the queen of spades" : "a heart"} has been played.`,
    "Each heart that you take is 1 point, and the queen of spades is 13. Take them all to shoot the moon: you score 0 for them, and the others 26 each.",
    ...(jack_of_diamonds ? ["The jack of diamonds takes 10 points off its taker’s score."] : []),
  ];
}
export const score = {
  heading: "Score",
  /** @param {Table} _ @param {HeartsView | null} view */
  of: (_, view) => view?.scores ?? null,
};

const ARROWS = { left: "←", across: "↑", right: "→", none: "" };

/** @param {Scene<HeartsView>} scene */
export function draw(scene) {
  const { view } = scene;
  const choice = scene.together?.picked ? passing(scene) : scene.play && playing(scene);
  const felt = trickTable(scene, {
    about: (seat) => counted(view.points[seat], "point").replace("-", "−"),
    tags: (seat) => [
      h("span", "tag", "Score ", h("strong", {}, view.scores[seat])),
      ...takings(view.point_cards[seat]),
    ],
    signs: [h("span", "tag", `Lowest at ${view.target} wins`), h("span", "tag", stage(view))],
    hand: choice?.hand,
    middle: view.phase === "pass" ? arrow(view) : undefined,
  });
  felt.classList.add("hearts");
  if (!view.tricks.some(Boolean)) markCards(felt, view.received, "received");
  return [felt, controls(choice?.prompt ?? outcome(scene))];
}

/** @param {HeartsView} view */
function stage({ phase, passing, hearts_broken, tricks }) {
  if (phase === "pass") return `Passing ${passing}`;
  if (passing === "none" && !tricks.some(Boolean)) return "No passing this hand";
  return hearts_broken ? "Hearts are broken" : "Hearts are not broken";
}

/** @param {HeartsView} view */
const arrow = ({ passing }) =>
  h("div", "middle", h("span", { class: "arrow", "aria-hidden": true }, ARROWS[passing]));

/** The hearts that a seat has taken, as a count, and the other cards that score. @param {string[]} cards */
function takings(cards) {
  const hearts = cards.filter((name) => name[1] === "h").length;
  const count = { role: "img", "aria-label": counted(hearts, "heart") };
  return [
    hearts > 0 && h("span", count, suitChip("h", `${hearts}×`)),
    ...cards.filter((name) => name[1] !== "h").map(cardName),
  ];
}

/** @param {Scene<HeartsView>} scene */
function playing(scene) {
  const { view } = scene;
  const first = !view.tricks.some(Boolean);
  const words = first && !view.led ? "The two of clubs leads." : cardPrompt(view);
  const got = first && view.received.length > 0;
  const gifts = got ? ["You received ", ...view.received.flatMap((c) => [cardName(c), " "])] : [];
  return {
    hand: pickableHand(scene),
    prompt: [h("p", "preview", words), got && h("p", "preview", gifts)],
  };
}

/** @param {Scene<HeartsView>} scene */
function outcome(scene) {
  const { view, names } = scene;
  if (!view.over) return takerLine(scene);
  if (view.moon !== null) {
    return h("p", "outcome", h("bdi", {}, names[view.moon]), " shoots the moon: 26 to the others.");
  }
  const taken = view.points.flatMap((points, seat) => (points ? [[seat, points]] : []));
  return h(
    "p",
    "outcome",
    taken.map(([seat, points], index) => [
      index > 0 && ", ",
      h("bdi", {}, names[seat]),
      ` takes ${points}`.replace("-", "−"),
    ]),
    ".",
  );
}
