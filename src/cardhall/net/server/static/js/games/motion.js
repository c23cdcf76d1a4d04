// Cards and chips that move. A table's `draw` calls these, and they start once it is on the page.

const STILL = matchMedia("(prefers-reduced-motion: reduce)");
const TIMING = { duration: 380, easing: "ease-out" };

/** @param {Element} element @param {Element | null} other @param {(away: Keyframe) => void} start */
function between(element, other, start) {
  queueMicrotask(() => {
    if (!element.isConnected || !other) return;
    const [here, there] = [element, other].map((each) => each.getBoundingClientRect());
    const across = there.x + there.width / 2 - here.x - here.width / 2;
    const down = there.y + there.height / 2 - here.y - here.height / 2;
    start({ transform: `translate(${across}px, ${down}px) scale(0.5)`, opacity: 0 });
  });
}

/** Let something fly to its place. @param {Element} element @param {Element | null} from */
export function arrive(element, from, delay = 0) {
  if (STILL.matches) return;
  between(element, from, (away) =>
    element.animate([{ ...away, offset: 0 }], { ...TIMING, delay, fill: "backwards" }),
  );
}

/** Show what has just left a place, flying off. @param {Element} ghost @param {Element} place @param {Element | null} to */
export function sweep(ghost, place, to) {
  if (STILL.matches) return;
  ghost.setAttribute("aria-hidden", "true");
  ghost.removeAttribute("data-card");
  ghost.classList.add("ghost");
  place.append(ghost);
  between(ghost, to, (away) => {
    const path = [{ opacity: 1 }, { opacity: 1, offset: 0.7 }, away];
    ghost.animate(path, { duration: 500, easing: "ease-in" }).onfinish = () => ghost.remove();
  });
}

/** As a hand starts, deal the seats' cards round. @param {Scene} scene @param {Element[]} seats @param {Element} from */
export function deal({ view, fresh }, seats, from) {
  if (view.over || fresh.length < Math.max(view.events.length, 1)) return;
  for (const [order, seat] of seats.entries()) {
    const cards = [...seat.querySelectorAll(".cards .card")];
    for (const [round, card] of cards.entries()) {
      arrive(card, from, (500 * (round + order / seats.length)) / cards.length);
    }
  }
}
