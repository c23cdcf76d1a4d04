// A node of a chart: the seats in their order, what can come next, and the range on show.

import { CELL_NAMES } from "../calculator/notation.js";
import { byId, fill, h } from "../lib/dom.js";
import { grid } from "../lib/widgets.js";
import { amount, listed, percent } from "../lib/words.js";
import { actionName, choiceCells, showRange } from "../solver/chart.js";
import { actionButtons, keepingFocus, stepButton, warnIfRare } from "../solver/parts.js";
import { linkToSpot } from "../solver/spot.js";

/** @param {ChartAnswer} answer @param {(path: string[]) => void} go */
export function showNode(answer, go) {
  const { node } = answer;
  keepingFocus(byId("path"), steps(node, go));
  const current = /** @type {HTMLElement | null} */ (
    byId("path").querySelector("[aria-current=step]")
  );
  byId("path").scrollLeft = (current?.offsetLeft ?? 1e6) - byId("path").clientWidth / 2;
  fill(byId("situation"), h("strong", {}, heading(node)), ` · pot ${amount(node.pot)}`);
  const take = (/** @type {string} */ action) => go([...node.path, action]);
  keepingFocus(byId("choices"), actionButtons(node.actions, node.strategy, take));
  byId("onward").hidden = !node.spot;
  if (node.spot) byId("onward").setAttribute("href", linkToSpot(node.spot));
  warnIfRare(node.rare);
  if (node.forced) fill(byId("rare"), "This is no advice: the model lets no more players in.");
  if (!node.player) {
    const first = node.seats.findIndex(({ folded }) => !folded);
    return showEnding(answer, first);
  }
  fill(byId("views"));
  const held = node.hands.filter((hand) => hand.weight > 0);
  showRange(held, node.actions, (hands) => handTable(hands, node.actions));
}

/** @param {ChartNode} node */
function heading({ player, ending, seats }) {
  if (player) return `${player} to act`;
  const left = listed(seats.filter(({ folded }) => !folded).map(({ position }) => position));
  if (ending === "fold") return `${left} wins`;
  return ending === "flop" ? `${left} see the flop` : `${left} go to a showdown`;
}

/** Back to any decision, or on to a seat that has yet to act, with folds between.
 * @param {ChartNode} node @param {(path: string[]) => void} go */
function steps({ history, path, player, seats }, go) {
  const past = history.map((each, at) =>
    stepButton([each.player, " ", h("span", "muted", actionName(each.action))], false, () =>
      go(path.slice(0, at)),
    ),
  );
  if (!player) return past;
  const walked = path.every((action) => action === "fold"); // then the big blind never acts
  const later = seats.slice(path.length + 1, walked ? -1 : undefined);
  const ahead = later.map(({ position }, between) =>
    stepButton(position, false, () => go([...path, ...Array(between + 1).fill("fold")])),
  );
  return [...past, stepButton(player, true, () => go(path)), ...ahead];
}

/** The ranges with which the betting ends. @param {ChartAnswer} answer @param {number} viewed */
function showEnding(answer, viewed) {
  const views = answer.node.seats.flatMap(({ position, folded, share }, seat) => {
    const onclick = () => showEnding(answer, seat);
    const attributes = { type: "button", "aria-pressed": seat === viewed, onclick };
    const about = h("span", "small muted", `${percent(share, 1)} of hands`);
    return folded ? [] : h("button", attributes, position, " ", about);
  });
  keepingFocus(byId("views"), views);
  const hands = answer.grids[viewed]
    .flat()
    .map((weight, cell) => ({ hand: CELL_NAMES[cell], weight }));
  const held = hands.filter((hand) => hand.weight > 0);
  showRange(held, [], (chosen) => handTable(chosen, []));
}

/** @param {GridHand[]} hands @param {string[]} actions */
const handTable = (hands, actions) =>
  grid(
    ["Hand", "Gets here", ...actions.map(actionName)],
    hands.map((each) => [
      h("strong", {}, each.hand),
      percent(each.weight),
      ...choiceCells(each, 2),
    ]),
  );
