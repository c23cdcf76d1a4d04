// The paintable grid of starting hands, and its two sliders.

import { RANKS } from "../lib/cards.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { arrowKeys, DRAG_PIXELS, onSlide } from "../lib/widgets.js";
import { counted, percent } from "../lib/words.js";
import { CELL_NAMES as NAMES, rangeText } from "./notation.js";

/** @typedef {import("./field.js").Field} Field */
/** @typedef {{ weight: number, cell: number, x: number, y: number }} Brush What a drag paints, and where it last was. */

const SIDE = RANKS.length;
const STROKE_STEP_PIXELS = 4;
const SLIDERS = [
  { id: "top", pattern: /^top (\d+)%$/, text: "top #%", shown: "#%" },
  { id: "chen", pattern: /^chen>=(-?\d+)$/, text: "chen>=#", shown: "≥ #" },
];
const cells = NAMES.map((name) => h("button", { type: "button", class: name[2] ?? "pair" }, name));

/** @param {Field} field */
const weightsOf = (field) => field.reading.range?.grid.flat() ?? NAMES.map(() => 0);

/** @param {Field} field @param {number} cell @param {number} weight 0 or 1. */
function paint(field, cell, weight) {
  const before = weightsOf(field);
  const unread = field.read !== field.text;
  if (cell < 0 || (field.reading.error && !unread) || before[cell] === weight) return;
  const weights = before.with(cell, weight);
  const grid = RANKS.map((_, row) => weights.slice(SIDE * row, SIDE * (row + 1)));
  const range = weights.some(Boolean)
    ? { combinations: 0, share: 0, ...field.reading.range, grid }
    : null;
  // A grid cannot spell single combinations, weights or text that the server has yet to read,
  // so add to such text: later parts count.
  const added = `${field.text}${field.text.trim() && ", "}${NAMES[cell]}${weight ? "" : ":0"}`;
  if (unread) return field.write(added);
  const whole = new Set(NAMES.filter((_, index) => weights[index]));
  field.write(weights.some((each) => each % 1) ? added : rangeText(whole), { range });
}

/**
 * @param {() => Field} current The field that is being edited.
 * @param {() => void} begin Called before each stroke or slide, so that it can be undone whole.
 */
export function setUpRange(current, begin) {
  const grid = byId("range");
  /** @type {PointerEvent | null} Where the pointer went down. */
  let pressed = null;
  /** @type {Brush | null} */
  let brush = null;
  /** @param {unknown} element */
  const cellOf = (element) => /** @type {unknown[]} */ (cells).indexOf(element);
  /** @param {EventTarget | null} target */
  function stroke(target) {
    const cell = cellOf(target);
    begin();
    const weight = Number(weightsOf(current())[cell] !== 1);
    paint(current(), cell, weight);
    return { weight, cell };
  }

  /** @param {PointerEvent} press */
  const dip = ({ target, clientX, clientY }) => ({ ...stroke(target), x: clientX, y: clientY });
  /** A fast pointer is reported only here and there, so paint the line between.
   * @param {Brush} brush @param {number} x @param {number} y */
  function drag(brush, x, y) {
    const steps = Math.ceil(Math.hypot(x - brush.x, y - brush.y) / STROKE_STEP_PIXELS);
    const crossed = Array.from({ length: steps }, (_, step) => {
      const back = 1 - (step + 1) / steps;
      return cellOf(document.elementFromPoint(x + back * (brush.x - x), y + back * (brush.y - y)));
    });
    for (const cell of crossed) {
      if (cell >= 0 && cell !== brush.cell) paint(current(), cell, brush.weight);
      if (cell >= 0) brush.cell = cell;
    }
    Object.assign(brush, { x, y });
  }

  fill(grid, cells);
  arrowKeys(grid, SIDE);
  // A finger may be starting to scroll, so it paints only once it lifts or moves sideways.
  grid.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    pressed = event;
    if (event.pointerType === "mouse") brush = dip(event);
  });
  addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!pressed) return;
    const [across, down] = [clientX - pressed.clientX, clientY - pressed.clientY].map(Math.abs);
    if (!brush && across > Math.max(DRAG_PIXELS, down)) brush = dip(pressed);
    if (brush) drag(brush, clientX, clientY);
  });
  addEventListener("pointerup", ({ clientY }) => {
    const tapped = pressed && !brush && Math.abs(clientY - pressed.clientY) < DRAG_PIXELS;
    if (pressed && tapped) stroke(pressed.target);
    pressed = brush = null;
  });
  addEventListener("pointercancel", () => {
    pressed = brush = null;
  });
  grid.addEventListener("click", ({ target, detail }) => {
    const byKeyboard = detail === 0;
    if (byKeyboard) stroke(target);
  });
  for (const each of SLIDERS) setUpSlider(each, current, begin);
}

/** @param {(typeof SLIDERS)[0]} slider @param {() => Field} current @param {() => void} begin */
function setUpSlider({ id, pattern, text }, current, begin) {
  const slider = inputById(id);
  function apply() {
    if (!pattern.test(current().text)) begin();
    current().write(text.replace("#", slider.value));
  }
  onSlide(slider, apply);
  // The value that it rests at can be chosen too, though that moves nothing.
  slider.addEventListener("click", apply);
  slider.addEventListener("keydown", ({ key }) => [" ", "Enter"].includes(key) && apply());
}

/** @param {Field} field */
export function showRange(field) {
  const { range, error } = field.reading;
  byId("range").ariaDisabled = String(Boolean(error));
  byId("ranging").hidden = !field.isHand;
  byId("range-size").textContent = error
    ? "Correct or clear the text first"
    : range && `${counted(range.combinations, "combination")} · ${percent(range.share, 1)}`;
  for (const [index, weight] of weightsOf(field).entries()) {
    if (cells[index].style.getPropertyValue("--weight") === String(weight)) continue;
    cells[index].ariaPressed = weight % 1 ? "mixed" : String(weight === 1);
    cells[index].style.setProperty("--weight", String(weight));
  }
  for (const { id, pattern, shown } of SLIDERS) {
    const value = field.text.match(pattern)?.[1];
    if (value) inputById(id).value = value;
    byId(`${id}-value`).textContent = value ? shown.replace("#", value) : "not in use";
    inputById(id).classList.toggle("idle", !value);
  }
}
