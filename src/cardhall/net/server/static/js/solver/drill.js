// Practice from the node on show: a hand is dealt, and each choice is scored.

import { api, reporting } from "../lib/api.js";
import { cardName, cardRow } from "../lib/cards.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { grid } from "../lib/widgets.js";
import { amount, counted, percent } from "../lib/words.js";
import { actionName, chips, colours } from "./chart.js";
import { keepingFocus } from "./parts.js";

/** @type {{ route: string, place: object, earlier: DrillChoice[][], own: DrillChoice[] } | null} */
let drill = null;
let waiting = false;

/** @param {string} route @param {object} place What the route needs to find the node. */
export function startDrill(route, place) {
  drill = { route, place, earlier: [], own: [] };
  for (const id of ["score", "table", "story", "choices", "verdict"]) fill(byId(`drill-${id}`));
  [byId("drill").hidden, byId("node").hidden] = [false, true];
  byId("drill-stop").focus();
  deal();
}

export function stopDrill() {
  if (!drill) return;
  drill = null;
  [byId("drill").hidden, byId("node").hidden] = [true, false];
}

function deal() {
  const number = Math.floor(Math.random() * 2 ** 48);
  ask({ deal: number, any_seat: inputById("drill-any").checked, choices: [] });
}

/** @param {{ deal: number, any_seat: boolean, choices: string[] }} hand */
async function ask(hand) {
  const own = drill;
  if (!own || waiting) return;
  waiting = true;
  await reporting(byId("drill-problem"), async () => {
    /** @type {DrillAnswer} */
    const answer = await api(own.route, { json: { ...own.place, ...hand } });
    if (own !== drill) return;
    if (!hand.choices.length) own.earlier.push(own.own);
    own.own = answer.choices;
    showScore([...own.earlier, own.own], answer.unit);
    show(answer, (action) => ask({ ...hand, choices: [...hand.choices, action] }));
  });
  waiting = false;
}

/** @param {DrillChoice[][]} hands @param {string} unit */
function showScore(hands, unit) {
  const choices = hands.flat();
  const right = choices.filter((choice) => choice.right).length;
  const cost = choices.reduce((sum, choice) => sum + choice.cost, 0);
  fill(
    byId("drill-score"),
    h("strong", {}, `${right} of ${counted(choices.length, "choice")} right`),
    ` in ${counted(hands.filter((each) => each.length).length, "hand")}`,
    ` · lost ${chips(cost, 2)} ${unit}`,
  );
}

/** @param {DrillAnswer} answer @param {(action: string) => void} take */
function show({ seat, hand, board, pot, history, actions, choices }, take) {
  const you = h("p", {}, h("strong", {}, `You are ${seat.toUpperCase()}`), ` · pot ${amount(pot)}`);
  const held = h("div", { id: "drill-hand" }, cardRow([hand.slice(0, 2), hand.slice(2)]));
  fill(byId("drill-table"), held, you, board.length > 0 && cardRow(board, 5));
  const steps = history.map(({ player, action }, at) => [
    at > 0 && ", ",
    player ? `${player.toUpperCase()} ${actionName(action).toLowerCase()}` : cardName(action),
  ]);
  fill(byId("drill-story"), steps.flat(2));
  const buttons = colours(actions).map((colour, at) => {
    const attributes = { type: "button", "--colour": colour, onclick: () => take(actions[at]) };
    return h("button", attributes, actionName(actions[at]));
  });
  const next = h("button", { type: "button", "--colour": "#7a6330", onclick: deal }, "Next hand");
  keepingFocus(byId("drill-choices"), actions.length ? buttons : [next]);
  const last = choices.at(-1);
  fill(byId("drill-verdict"), last && verdict(last));
}

/** @param {DrillChoice} choice */
function verdict({ action, cost, right, strategy, values, rare }) {
  const words = `${right ? "Right" : "A mistake"}: ${actionName(action)} cost ${chips(cost, 2)}.`;
  const rows = Object.entries(strategy).map(([name, chance]) => [
    actionName(name),
    percent(chance),
    chips(values[name], 2),
  ]);
  return [
    h("p", right ? "good" : "bad", words, rare && " This line is rare, so that may be far off."),
    grid(["Action", "The solution", "Value"], rows),
  ];
}

byId("drill-stop").addEventListener("click", () => {
  stopDrill();
  byId("practise").focus();
});
