// One line of a spot: a player, the board or the dead cards. Its text is the truth, and
// the server says what that text means.

import { cardRow, faceDown } from "../lib/cards.js";
import { fill, h } from "../lib/dom.js";
import { meter } from "../lib/widgets.js";
import { percent } from "../lib/words.js";

const KINDS = {
  player: { most: 2, places: 2, hint: "Any two cards" },
  hand: { most: 2, places: 2, hint: "Any two cards" },
  board: { most: 5, places: 5, hint: "No board yet" },
  dead: { most: 52, places: 1, hint: "None" },
};
const MOST_DRAWN = 5;
let made = 0;

/** @typedef {{ edited(): void, selected(field: Field, reveal: boolean): void, removed(field: Field): void, handSize?(): number }} Owner */

export class Field {
  /** @type {Reading} */
  reading = { cards: [], range: null, error: null };
  /** The text that `reading` is the meaning of. */
  read = "";
  name = "";

  /** @param {keyof typeof KINDS} kind @param {string} text @param {Owner} owner */
  constructor(kind, text, owner) {
    const id = `field-${made++}`;
    this.kind = kind;
    this.owner = owner;
    this.label = h("label", { for: id });
    this.input = h("input", {
      id,
      value: text,
      placeholder: KINDS[kind].hint,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      "aria-describedby": `${id}-problem`,
      oninput: () => owner.edited(),
      onfocus: () => owner.selected(this, false),
    });
    this.preview = h("button", {
      type: "button",
      class: "preview",
      onclick: () => owner.selected(this, true),
    });
    this.remove = h(
      "button",
      { type: "button", class: "remove", onclick: () => owner.removed(this) },
      "×",
    );
    this.result = h("div", "result");
    this.problem = h("p", { id: `${id}-problem`, class: "problem small", "aria-live": "polite" });
    const playing = kind === "player" && [this.result, this.remove];
    this.element = h(
      "li",
      `holding ${kind}`,
      this.preview,
      h("div", "field", this.label, this.input),
      playing,
      this.problem,
    );
    this.show(this.reading);
    this.read = "";
  }

  get text() {
    return this.input.value;
  }

  /** How many cards it takes. */
  get most() {
    return (this.kind === "player" && this.owner.handSize?.()) || KINDS[this.kind].most;
  }

  /** Whether it holds two cards, and so may be a range on the grid. */
  get isHand() {
    return this.most === 2;
  }

  get full() {
    return this.reading.cards.length >= this.most;
  }

  /** @param {string} name */
  rename(name) {
    this.name = this.label.textContent = name;
    this.preview.ariaLabel = `Pick cards: ${name}`;
    this.remove.ariaLabel = `Remove ${name}`;
  }

  /** @param {string} text @param {Partial<Reading>} [meaning] What it means, if that is known. */
  write(text, meaning) {
    this.input.value = text;
    if (meaning) this.show({ cards: [], range: null, error: null, ...meaning });
    this.owner.edited();
  }

  /** Take a card out, or put it in. In a full field it replaces the last. @param {string} name */
  toggle(name) {
    const { cards: held } = this.reading;
    const kept = held.slice(0, this.most - 1);
    const cards = held.includes(name) ? held.filter((each) => each !== name) : [...kept, name];
    this.write(cards.join(" "), { cards });
  }

  /** @param {Reading} reading */
  show(reading) {
    [this.reading, this.read] = [reading, this.text];
    const { cards, range, error } = reading;
    const playing = this.kind === "player" || this.isHand;
    const faces = playing
      ? [...cards, ...faceDown(this.most - cards.length)]
      : cards.slice(-MOST_DRAWN);
    if (playing) this.input.placeholder = this.isHand ? KINDS[this.kind].hint : "Any cards";
    this.element.classList.toggle("long", playing && !this.isHand);
    this.element.style.setProperty("--count", String(this.most));
    const cells = range?.grid.flat().map((weight) => h("i", { "--weight": weight }));
    fill(
      this.preview,
      cells ? h("span", "thumbnail", cells) : cardRow(faces, KINDS[this.kind].places),
    );
    this.problem.textContent = error;
    this.input.ariaInvalid = String(Boolean(error));
  }

  /** @param {Equity | null} equity @param {number} player */
  showResult(equity, player) {
    if (!equity) return fill(this.result, h("strong", "muted", "–"), meter(0, 0));
    const [win, tie] = [equity.wins[player], equity.ties[player]];
    const low = equity.lows?.[player];
    const words =
      low === undefined
        ? `win ${percent(win, 1)} · tie ${percent(tie, 1)}`
        : `scoop ${percent(win, 1)} · low ${percent(low, 1)}`;
    fill(
      this.result,
      h("strong", {}, percent(equity.equities[player], equity.exact ? 2 : 1)),
      h("span", "muted small", words),
      meter(win, tie),
    );
  }
}
