// The decision review beside a replay.

import { withCards } from "../lib/cards.js";
import { classes, h } from "../lib/dom.js";
import { opinion } from "../lib/opinion.js";
import { sentence } from "../lib/words.js";

/** The one at this step, or else the last before it. @param {Decision[]} decisions @param {number} step */
export const currentDecision = (decisions, step) => decisions.findLast((each) => each.step <= step);

/** @param {Decision} decision */
const heading = ({ words, grade, blunder }) => [
  h("span", {}, withCards(sentence(words))),
  h("span", `tag grade-${grade}`, blunder ? "blunder" : grade),
];

/** What shows under the table where the list is not beside it. @param {Decision} decision */
export const verdictLine = (decision) => [
  h("strong", "row spread", heading(decision)),
  h("p", "small", withCards(decision.reason)),
];

/** Every decision in a line, and the current one in full.
 * @param {Decision[]} decisions @param {Decision | undefined} current @param {(step: number) => void} go */
export function reviewList(decisions, current, go) {
  if (!decisions.length) return h("p", "muted small", "This player had no decision to review.");
  const items = decisions.map((decision) => {
    const open = decision === current;
    const line = h(
      "button",
      {
        type: "button",
        "aria-expanded": open,
        "data-step": decision.step,
        onclick: () => go(decision.step),
      },
      heading(decision),
    );
    const details = open && [
      h("p", "small", withCards(decision.reason)),
      decision.insight && opinion(decision.insight),
      decision.insight?.kind !== "search" && h("p", "muted small", decision.assumes),
    ];
    return h("li", classes({ open }), line, details);
  });
  return h("ol", "decisions", items);
}
