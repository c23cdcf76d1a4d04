// Showing a table's messages no faster than they can be read. The table itself plays on meanwhile.

import { byId } from "../lib/dom.js";

const MOST_HANDS_BEHIND = 20;
const proceed = byId("proceed");

/** @typedef {Message | (Frame & { type: "frame", hand: number })} Item */

export class Pacing {
  /** @type {{ item: Item, at: number }[]} */
  #queue = [];
  /** @type {"frame" | "result" | null} What is being kept on screen. */
  #keeping = null;
  catchingUp = false;
  #timer = 0;
  #impatience = 0;
  #show;
  #patience;

  /**
   * @param {(item: Item) => number | void} show Returns the seconds for which the item stays up.
   * @param {() => number} patience The most seconds that anything stays up, or a turn is kept back.
   */
  constructor(show, patience) {
    this.#show = show;
    this.#patience = patience;
    proceed.onclick = () => (this.#keeping === "frame" ? this.#skipFrames() : this.catchUp());
  }

  /** @param {Message} item @param {boolean} asks Whether it starts the viewer's clock. */
  add(item, asks) {
    const queue = this.#queue;
    // A view has every event of its hand, so it replaces the one before.
    const last = queue.at(-1)?.item;
    if ("view" in item && last && ["view", "act"].includes(last.type)) queue.pop();
    queue.push({ item, at: performance.now() });
    const results = queue.filter((each) => each.item.type === "observe");
    if (results.length > MOST_HANDS_BEHIND) {
      const dropped = queue.splice(0, queue.indexOf(results[1]));
      queue.unshift(...dropped.filter((each) => each.item.type === "hello"));
    }
    if (asks) this.#impatience ||= setTimeout(() => this.catchUp(), 1000 * this.#patience());
    this.#advance();
  }

  /** Show these next, before all that is waiting. @param {Item[]} items */
  insert(items) {
    this.#queue.unshift(...items.map((item) => ({ item, at: performance.now() })));
  }

  /** Go to the table as it is now. */
  catchUp() {
    this.#stop();
    this.catchingUp = true;
    const last = this.#queue.findLast(({ item }) => "view" in item);
    while (last && this.#queue.includes(last) && this.#queue[0] !== last) this.#showNext();
    this.#advance();
    this.catchingUp = false;
  }

  #skipFrames() {
    this.#queue = this.#queue.filter(({ item }) => item.type !== "frame");
    this.#stop();
    this.#advance();
  }

  #advance() {
    while (this.#queue.length) {
      const { item } = this.#queue[0];
      // News of the table may come while a result shows, but would give away one that is to come.
      if (this.#keeping === "frame" || (this.#keeping && "view" in item)) break;
      const seconds = this.#showNext();
      if (!seconds) continue;
      this.#keeping = item.type === "frame" ? "frame" : "result";
      const next = () => {
        this.#stop();
        this.#advance();
      };
      this.#timer = setTimeout(next, 1000 * Math.min(seconds, this.#patience()));
    }
    proceed.hidden = !this.#queue.length;
    proceed.textContent = this.#keeping === "frame" ? "Skip" : "Next hand";
    if (this.#queue.length) return;
    clearTimeout(this.#impatience);
    this.#impatience = 0;
  }

  #showNext() {
    const [{ item, at }] = this.#queue.splice(0, 1);
    for (const timed of "clock" in item ? [item, item.together] : []) {
      if (timed?.clock) timed.clock -= (performance.now() - at) / 1000;
    }
    return this.#show(item);
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#keeping = null;
  }
}
