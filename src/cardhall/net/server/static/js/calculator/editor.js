// The panel that edits one field of a spot at a time: the card picker, the range grid and Undo.

import { byId, inputById } from "../lib/dom.js";
import { setUpPicker, showPicker } from "./picker.js";
import { setUpRange, showRange } from "./range.js";

/** @typedef {import("./field.js").Field} Field */

export class Editor {
  /** @type {{ undo: () => void, field?: Field, text?: string }[]} The way back from each change. */
  #earlier = [];

  /**
   * @param {() => Field[]} fields
   * @param {Field} first The one to start with.
   * @param {() => void} [changed] Called when another is selected.
   */
  constructor(fields, first, changed) {
    this.fields = fields;
    this.current = first;
    this.changed = changed;
    setUpPicker((name) => this.#pick(name));
    setUpRange(
      () => this.current,
      () => this.#remember(),
    );
    byId("undo").addEventListener("click", () => this.undo());
    byId("clear").addEventListener("click", () => {
      this.#remember();
      this.current.write("", {});
    });
  }

  /** @param {Field} field @param {boolean} reveal Whether to bring the picker on screen. */
  select(field, reveal) {
    this.current = field;
    this.show();
    this.changed?.();
    if (reveal) byId("picker").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  show() {
    const { current } = this;
    const fields = this.fields();
    byId("editing").textContent = current.name;
    for (const field of fields) field.element.classList.toggle("current", field === current);
    showPicker(
      current.reading.cards,
      fields.flatMap((field) => field.reading.cards),
    );
    showRange(current);
    inputById("undo").disabled = !this.#earlier.length;
  }

  /** @param {string} name */
  #pick(name) {
    this.#remember();
    this.current.toggle(name);
    const fields = this.fields();
    const later = fields.slice(fields.indexOf(this.current) + 1);
    const next = later.find((field) => !field.text && field.kind !== "dead");
    if (this.current.full && next) this.select(next, false);
  }

  #remember() {
    const [field, last] = [this.current, this.#earlier.at(-1)];
    const { text } = field;
    if (last?.field === field && last.text === text) return;
    const undo = () => {
      field.write(text);
      this.select(field, false);
    };
    this.#earlier.push({ undo, field, text });
  }

  /** Let Undo take back a change that is made outside the panel. @param {() => void} undo */
  canUndo(undo) {
    this.#earlier.push({ undo });
  }

  /** Whether the latest change is such a one. */
  get changedOutside() {
    return this.#earlier.length > 0 && !this.#earlier.at(-1)?.field;
  }

  undo() {
    this.#earlier.pop()?.undo();
    this.show();
  }
}
