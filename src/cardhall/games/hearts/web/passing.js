// Picking three cards to pass, which everyone does at the same time.

import { cardToggles } from "/static/js/games/parts.js";
import { card } from "/static/js/lib/cards.js";
import { classes, h } from "/static/js/lib/dom.js";

const PASSED = 3;
const STEPS = { none: 0, left: 1, across: 2, right: 3 };

/** The viewer's cards and its prompt. @param {Scene<HeartsView>} scene */
export function passing({ view, names, together }) {
  const held = /** @type {string[]} */ (view.hand);
  let picked = together?.picked?.map((action) => action.replace("pass ", "")) ?? [];
  const to = h("bdi", {}, names[((view.seat ?? 0) + STEPS[view.passing]) % view.seats]);
  const plan = together?.plan;
  if (!plan) {
    const hand = held.map((name) =>
      h("span", classes({ leaving: picked.includes(name) }), card(name)),
    );
    return { hand, prompt: h("p", "preview", "Your cards go to ", to, " once all have chosen.") };
  }
  const needed = PASSED - view.passed.length;
  /** The server is told of each pick, and passes it if the clock runs out. @param {boolean} ready */
  const send = (ready) =>
    plan(
      picked.slice(0, needed).map((name) => `pass ${name}`),
      ready,
    );
  const confirm = h(
    "button",
    { type: "button", class: "primary", "aria-keyshortcuts": "P", onclick: () => send(true) },
    `Pass ${view.passing}`,
  );
  confirm.disabled = picked.length !== needed;
  /** @param {string[]} now */
  const changed = (now) => {
    picked = now;
    confirm.disabled = picked.length !== needed;
    send(false);
  };
  const count = ["one more card", "two more cards", "three cards"][needed - 1];
  return {
    hand: cardToggles(held, changed, picked),
    prompt: [h("p", "preview", `Pick ${count} for `, to, "."), confirm],
  };
}
