// Shortcut keys. Each control names its own, in `aria-keyshortcuts`.

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {string} selector */
const usable = (selector) =>
  /** @type {HTMLElement[]} */ ([
    ...document.querySelectorAll(`${selector}:enabled:not([hidden])`),
  ]);

/** @param {HTMLElement[]} controls @param {number} by */
function moveFocus(controls, by) {
  const place = controls.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  controls.at(place < 0 ? Math.min(by, 0) : (place + by) % controls.length)?.focus();
}

addEventListener("keydown", (event) => {
  const { key, target, repeat, altKey, ctrlKey, metaKey } = event;
  if (altKey || ctrlKey || metaKey || !(target instanceof Element)) return;
  // The size of a bet has a use for arrows and digits, but none for letters.
  const sizing = target.matches("#stage :is([type=number], [type=range])");
  if (sizing ? !/^[a-z]$/i.test(key) : target.matches("input:not([type=checkbox]), select")) return;
  if (key in ARROWS) return moveFocus(usable("#stage :is(.pick, [data-action])"), ARROWS[key]);
  const named = /^\w$/.test(key) ? usable(`[aria-keyshortcuts="${key.toUpperCase()}"]`) : [];
  if (repeat || !named.length) return;
  event.preventDefault();
  const [control] = named;
  if (named.length > 1) moveFocus(named, 1);
  else if (control instanceof HTMLInputElement && control.type === "number") {
    control.focus();
    control.select();
  } else control.click();
});
