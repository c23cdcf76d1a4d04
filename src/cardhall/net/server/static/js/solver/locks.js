// Locks, as the texts that `cardhall solve --lock` takes: the list, and the form for a node.

import { byId, fill, h } from "../lib/dom.js";
import { actionName } from "./chart.js";

const SHOWN_LENGTH = 90;
let formFor = "";

/** @param {string[]} locks @param {(locks: string[]) => void} change */
export function showLocks(locks, change) {
  const items = locks.map((text) => {
    const onclick = () => change(locks.filter((other) => other !== text));
    const short = text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text;
    return h(
      "div",
      "row spread small",
      h("span", {}, `Locked at ${short.replace(/^\s*:/, "root:")}`),
      h("button", { type: "button", class: "slim", onclick }, "Unlock"),
    );
  });
  for (const id of ["locks", "spot-locks"]) {
    if (byId(id).closest("[hidden]")) fill(byId(id));
    else fill(byId(id), items);
  }
}

/** @param {SolvedNode} node @param {string[]} locks @param {(locks: string[]) => void} change */
export function showLockForm({ path, actions, locked }, locks, change) {
  byId("locking").hidden = actions.length < 2 || locked;
  const place = path.join(", ") || "root";
  if (formFor !== `${place}:${actions}`) {
    formFor = `${place}:${actions}`;
    const input = (/** @type {string} */ name) =>
      h("input", { name, autocapitalize: "off", spellcheck: "false" });
    fill(
      byId("lock-actions"),
      actions.map((name) => h("label", "field", actionName(name), input(name))),
    );
  }
  byId("lock").onsubmit = (event) => {
    event.preventDefault();
    const shares = [...byId("lock").querySelectorAll("input")]
      .filter(({ value }) => value.trim())
      .map(({ name, value }) => `${name} = ${value.replaceAll(";", ",").trim()}`);
    if (shares.length) change([...locks, `${place}: ${shares.join("; ")}`]);
  };
}
