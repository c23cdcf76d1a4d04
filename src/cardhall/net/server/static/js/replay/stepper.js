// Stepping through one hand.

import { onlyGameModule } from "../games/index.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { eventLine, scrollToEnd } from "../lib/events.js";
import { onSlide } from "../lib/widgets.js";
import { sentence } from "../lib/words.js";
import { currentDecision, reviewList, verdictLine } from "./review.js";

const slider = inputById("step");
/** @type {{ replay: Replay, game: GameModule, review: Decision[] | string } | null} */
let shown = null;
let step = 0;

const PANELS = ["stepper", "reviewing", "telling"];
const SEARCH_NOTE = "Estimates from sampled deals of the unseen cards. It is not a solver.";

/** @param {number} wanted */
function go(wanted) {
  if (!shown) return;
  const { game, replay } = shown;
  const { steps, players: names } = replay;
  const before = step;
  step = Math.max(0, Math.min(wanted, steps.length - 1));
  const { view, seen, hands, note } = steps[step];
  const events = replay.events.slice(0, seen);
  const latest = events.slice(steps[step - 1]?.seen);
  const fresh = step === before + 1 ? latest : [];
  fill(
    byId("stage"),
    game.draw({
      view: { ...view, events },
      names,
      fresh,
      hands,
      chipsPerUnit: replay.chips_per_unit,
    }),
  );
  fill(
    byId("log"),
    h(
      "ol",
      {},
      events.map((event) => eventLine(event, names)),
    ),
  );
  byId("latest").textContent = latest
    .map(({ seat, text }) => `${names[seat ?? -1] ?? ""} ${text}.`)
    .join(" ");
  scrollToEnd(byId("log"));
  const ending = step === steps.length - 1 ? (replay.remarks ?? []) : [];
  const notes = [...(replay.note ? [replay.note] : []), ...ending];
  byId("note").textContent = notes.map((note) => `${sentence(note)}.`).join(" ");
  const speaker = h("bdi", {}, names[steps[step - 1]?.view.turn ?? -1]);
  fill(byId("said"), note && [speaker, `: ${note}`]);
  slider.value = String(step);
  slider.ariaValueText = `Step ${step} of ${steps.length - 1}`;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(step === 0);
  for (const id of ["next", "last"]) byId(id).ariaDisabled = String(step === steps.length - 1);
  showReview();
}

/** Go to a decision, and bring the table into view with it. @param {number} chosen */
function goToDecision(chosen) {
  go(chosen);
  byId("in-view").scrollIntoView({ block: "nearest" });
}

function showReview() {
  if (!shown) return;
  const [panel, { review }] = [byId("review"), shown];
  const focused = panel.contains(document.activeElement);
  const current = typeof review === "string" ? undefined : currentDecision(review, step);
  fill(
    panel,
    typeof review === "string"
      ? h("p", "muted small", review)
      : reviewList(review, current, goToDecision),
  );
  fill(byId("verdict"), current && verdictLine(current));
  const open = /** @type {HTMLElement | null} */ (panel.querySelector(".open"));
  if (focused) open?.querySelector("button")?.focus({ preventScroll: true });
  // The list scrolls by itself, and leaves the page where it is.
  if (open) {
    const spare = Math.max(panel.clientHeight - open.offsetHeight, 0);
    panel.scrollTop = open.offsetTop - spare / 2;
  }
}

/** @param {Replay} replay */
function whyNoReview({ seat, known_seats }) {
  if (seat === null) return "Only a player sees the review of their own decisions.";
  if (known_seats?.includes(seat) === false)
    return "The file does not give this player’s cards, so there is nothing to review.";
  return null;
}

/** @param {string} name */
export function showNoHand(name) {
  shown = null;
  byId("hand").textContent = name;
  const words = h("p", "panel", "This hand cannot be replayed.");
  fill(byId("stage"), h("div", "felt notice", words));
  for (const id of ["note", "said", "verdict"]) fill(byId(id));
  for (const id of PANELS) byId(id).hidden = true;
}

/** @param {import("./sources.js").Opened} opened @param {boolean} keepStep */
export async function showHand({ name, replay, review, uploaded, start = 0 }, keepStep) {
  const { game } = replay.steps[0].view;
  const refusal = whyNoReview(replay);
  /** @type {NonNullable<typeof shown>} */
  const hand = {
    replay,
    game: await onlyGameModule(game, uploaded),
    review: refusal ?? "Reviewing…",
  };
  shown = hand;
  byId("title").textContent = `${hand.game.title} replay`;
  byId("hand").textContent = name;
  byId("reviewed").textContent = replay.seat === null ? "" : `: ${replay.players[replay.seat]}`;
  byId("assumed").textContent = hand.game.reviewNote ?? SEARCH_NOTE;
  for (const id of PANELS) byId(id).hidden = false;
  byId("reviewing").hidden = !review;
  slider.max = String(replay.steps.length - 1);
  go(keepStep ? step : start);
  if (refusal || !review) return;
  review()
    .catch((error) => error.message)
    .then((found) => {
      hand.review = found;
      showReview();
    });
}

onSlide(slider, () => go(slider.valueAsNumber));
for (const [id, by] of Object.entries({ first: -Infinity, back: -1, next: 1, last: Infinity })) {
  byId(id).addEventListener("click", () => go(step + by));
}
addEventListener("keydown", ({ key, target, altKey, metaKey }) => {
  const typing =
    target instanceof Element && target.matches("input:not([type=file]), select, textarea");
  if (typing || altKey || metaKey) return;
  if (key === "ArrowRight") go(step + 1);
  if (key === "ArrowLeft") go(step - 1);
});
