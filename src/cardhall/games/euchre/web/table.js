// The euchre table.

import { controls } from "/static/js/games/parts.js";
import { takerLine, trickTable } from "/static/js/games/tricks.js";
import { card, SUITS, suitChip } from "/static/js/lib/cards.js";
import { h } from "/static/js/lib/dom.js";
import { counted, listed, sentence } from "/static/js/lib/words.js";
import { choosing } from "./controls.js";

export const tile = {
  pitch: "Name trump and take tricks with a partner. The first team to 10 wins.",
  art: () => ["Qh", "Kh", "Ah", "Jd", "Jh"].map(card),
  background: "var(--blue-felt)",
};
export const score = {
  heading: "Team’s score",
  /** @param {Table} table @param {EuchreView | null} view */
  of: ({ seats, teams }, view) =>
    seats.map((_, seat) => view?.score[teams.findIndex((team) => team.includes(seat))] ?? 0),
};
/** @param {Table} table */
export const rules = ({ options }) =>
  [
    `You and the player opposite are a team, and the first to ${counted(Number(options.target), "point")} wins. The deck is 24 cards, from nine to ace.`,
    options.farmers_hand &&
      "A hand of only nines and tens may first swap three cards for the three that lie face down.",
    `In turn, order up the turned card’s suit as trump, or pass. If it is ordered, the dealer takes that card and discards ${options.keep_upcard ? "another" : "any one"}.`,
    `If all pass, anyone may name another suit. ${options.stick_the_dealer ? "The dealer, who is last, must." : "If nobody does, the deal moves on."}`,
    "The jack of trump is the highest card. Next is the other jack of its colour, which counts as a trump. Then ace, king, queen, ten and nine.",
    "Follow the suit that was led if you can. The highest trump takes the trick, or else the highest card of that suit.",
    options.renege === "penalize" &&
      "Failing to follow is allowed, but gives the other team 2, or 4 if anyone went alone.",
    "The makers, who chose trump, score 1 for three tricks, or 2 for all five, or 4 for all five without a partner. With fewer than three they are euchred, and the others score 2.",
    options.lone_defender && "A defender may go alone too, and then scores 4 for a euchre.",
  ].filter((line) => typeof line === "string");

/** What a team did, and what one player did alone. @type {Record<string, string[]>} */
const REASONS = {
  made: ["make their bid", "makes the bid alone"],
  march: ["take every trick", "takes every trick alone"],
  euchre: ["euchre the makers", "euchres the makers alone"],
  renege: ["win by a renege", "wins by a renege"],
};

/** @param {Scene<EuchreView>} scene */
export function draw(scene) {
  const { view } = scene;
  const choice = scene.play && choosing(scene);
  const bidding = view.phase !== "play" && !view.trick.length && !view.last_trick.length;
  const felt = trickTable(scene, {
    about: (seat) => counted(view.tricks[seat], "trick"),
    tags: (seat) => roles(view, seat).map((role) => role && h("span", `tag ${role}`, role)),
    signs: [scoreboard(scene), trumpSign(scene)],
    hand: choice?.cards,
    middle: bidding ? upcard(view) : undefined,
  });
  felt.classList.add("euchre");
  return [felt, controls(choice?.prompt ?? outcome(scene))];
}

/** @param {EuchreView} view @param {number} seat */
function roles(view, seat) {
  const passes = view.events.filter(({ kind }) => kind === "pass");
  const thisRound = view.phase === "order" ? passes : passes.slice(view.seats);
  return [
    view.dealer === seat && "dealer",
    view.maker === seat && "maker",
    view.alone.includes(seat) && "alone",
    view.sitting_out.includes(seat) && "sits out",
    !view.trump && thisRound.some((pass) => pass.seat === seat) && "pass",
  ];
}

/** @param {EuchreView} view */
function upcard({ upcard, upcard_state }) {
  const words = { up: "Upcard", taken: "Picked up", down: "Turned down" }[upcard_state];
  return h("figure", `middle upcard ${upcard_state}`, card(upcard), h("figcaption", {}, words));
}

/** @param {Scene<EuchreView>} scene @param {number} team */
const teamName = ({ view, names }, team) => listed(view.teams[team].map((seat) => names[seat]));

/** @param {Scene<EuchreView>} scene */
function scoreboard(scene) {
  const { teams, score, target, tricks, seat } = scene.view;
  const rows = teams.map((seats, team) => {
    const name =
      seat === null ? teamName(scene, team) : seats.includes(seat) ? "Your team" : "Opponents";
    const taken = seats.reduce((sum, each) => sum + tricks[each], 0);
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", {}, taken),
      h("td", {}, h("strong", {}, score[team])),
    );
  });
  const head = [`First to ${target}`, "Tricks", "Score"].map((words) =>
    h("th", { scope: "col" }, words),
  );
  return h(
    "div",
    "sign score",
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows)),
  );
}

/** @param {Scene<EuchreView>} scene */
function trumpSign({ view: { trump, maker }, names }) {
  if (!trump || maker === null) return h("div", "sign trump", h("span", "small", "No trump yet"));
  return h(
    "div",
    "sign trump",
    h("strong", {}, suitChip(trump), ` ${sentence(SUITS[trump])}`),
    h("span", "small", "trump, made by ", h("bdi", {}, names[maker])),
  );
}

/** @param {Scene<EuchreView>} scene */
function outcome(scene) {
  const { result, teams, sitting_out } = scene.view;
  if (!result) return takerLine(scene);
  if (result.team === null)
    return h("p", "outcome", "Everyone passed twice, so the deal moves on.");
  const players = teams[result.team].filter((seat) => !sitting_out.includes(seat));
  const deed = REASONS[result.reason][Number(players.length === 1)];
  const who = h("bdi", {}, listed(players.map((seat) => scene.names[seat])));
  return h("p", "outcome", who, ` ${deed}: ${counted(result.points, "point")}.`);
}
