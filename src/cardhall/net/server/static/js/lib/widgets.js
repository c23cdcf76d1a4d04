// Small parts that several pages use.

import { h } from "./dom.js";
import { ownName } from "./memory.js";

/** @typedef {import("./dom.js").Child} Child */

/** How far a finger must move to have set out in a direction. */
export const DRAG_PIXELS = 10;

/** A bar of one or two parts, each a share of the whole. @param {number[]} shares */
export const meter = (...shares) =>
  h(
    "div",
    { class: "meter", "aria-hidden": true },
    shares.map((share) => h("span", { "--share": share })),
  );

/** @param {string[]} headings @param {Child[][]} rows */
export const grid = (headings, rows) =>
  h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))))),
  );

/** Text to pass on, with a button that copies it. @param {string} what @param {string} text */
export function copyable(what, text) {
  const code = h("code", {}, text);
  const button = h(
    "button",
    { type: "button", class: "slim", "aria-label": `Copy ${what}` },
    "Copy",
  );
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Over plain HTTP on a local network there is no clipboard API.
      getSelection()?.selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => button.replaceChildren("Copy"), 1500);
  });
  return h("div", "copyable", code, button);
}

/**
 * Make a grid of buttons one tab stop, within which the arrow keys move.
 * @param {HTMLElement} container @param {number} columns
 */
export function arrowKeys(container, columns) {
  const cells = [...container.querySelectorAll("button")];
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  /** @param {EventTarget | null} current */
  const stopAt = (current) => {
    for (const cell of cells) cell.tabIndex = cell === current ? 0 : -1;
  };
  stopAt(cells[0]);
  container.addEventListener("focusin", (event) => stopAt(event.target));
  container.addEventListener("keydown", (event) => {
    if (!(event.key in steps)) return;
    event.preventDefault();
    cells[
      cells.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + steps[event.key]
    ]?.focus();
  });
}

/**
 * Listen to a slider. A finger may be starting to scroll, so it counts only once it lifts or
 * moves sideways.
 * @param {HTMLInputElement} slider @param {() => void} slid
 */
export function onSlide(slider, slid) {
  /** @type {{ start: Touch, value: string, way?: "slides" | "scrolls" } | null} */
  let finger = null;
  const passive = { passive: true };
  /** @param {TouchEvent} event */
  const begin = ({ touches }) => {
    finger = { start: touches[0], value: slider.value };
  };
  /** @param {TouchEvent} event */
  const steer = ({ changedTouches: [{ screenX, screenY }] }) => {
    if (!finger || finger.way) return;
    const across = Math.abs(screenX - finger.start.screenX);
    const down = Math.abs(screenY - finger.start.screenY);
    if (Math.max(across, down) > DRAG_PIXELS) finger.way = across > down ? "slides" : "scrolls";
    if (finger.way === "scrolls") slider.value = finger.value;
  };
  /** @param {TouchEvent} event */
  const end = (event) => {
    steer(event);
    if (finger?.way === "slides" || (event.type === "touchend" && !finger?.way)) slid();
    else if (finger) slider.value = finger.value;
    finger = null;
  };
  slider.addEventListener("touchstart", begin, passive);
  slider.addEventListener("touchmove", steer, passive);
  slider.addEventListener("touchend", end);
  slider.addEventListener("touchcancel", end);
  slider.addEventListener("input", () => (!finger || finger.way === "slides") && slid());
}

/**
 * The command that seats a bot on this server.
 * @param {string} path A table's, or empty. @param {Health} server @param {string[]} flags
 */
export function joinCommand(path, server, ...flags) {
  const password = server.password ? ["--password PASSWORD"] : [];
  // Everyone's file is mybot.py, so the name tells them apart. No shell needs it quoted.
  const name = `mybot-${ownName().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}`;
  const start = `cardhall join ${location.origin}${path} --bot mybot.py`;
  return [start, ...flags, ...password, "--name", [...name].slice(0, 32).join("")].join(" ");
}

/** Whether a player is a bot, and whose. @param {{ bot: boolean, user_bot: boolean }} player */
export const botTag = ({ bot, user_bot }) =>
  (bot || user_bot) && h("span", "tag", bot ? "bot" : "user’s bot");
