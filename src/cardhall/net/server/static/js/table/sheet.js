// The score sheet of a game that runs to a score, and the ending that shows it.

import { byId, fill, h } from "../lib/dom.js";
import { listed, signed } from "../lib/words.js";
import { namesAt, resultWords } from "./panels.js";

/** @param {Table} table @param {number[][]} sheet */
function scoreSheet(table, sheet) {
  const [names, first] = [namesAt(table), table.hands - sheet.length + 1];
  const heads = table.teams.map((team) =>
    h("th", { scope: "col" }, h("bdi", {}, listed(team.map((seat) => names[seat])))),
  );
  const rows = sheet.map((scores, row) => {
    const cells = table.teams.map(([seat]) => {
      const gain = row || first === 1 ? scores[seat] - (sheet[row - 1]?.[seat] ?? 0) : 0;
      const total = h("strong", {}, `${scores[seat]}`.replace("-", "−"));
      return h("td", {}, gain !== 0 && h("span", "muted small", `(${signed(gain)}) `), total);
    });
    return h("tr", {}, h("th", { scope: "row" }, first + row), cells);
  });
  const head = h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Hand"), heads));
  return h("div", { class: "sheet", tabindex: 0 }, h("table", {}, head, h("tbody", {}, rows)));
}

/** @param {HTMLElement} place @param {Table} table */
function showIn(place, table) {
  const sheet = scoreSheet(table, table.score_sheet ?? []);
  fill(place, sheet);
  sheet.scrollTop = sheet.scrollHeight;
}

/** @param {Table} table */
export function showSheet(table) {
  byId("scoring").hidden = !table.score_sheet?.length;
  showIn(byId("sheet"), table);
}

/** @param {Table} table @param {number | null} own */
export function showEnding(table, own) {
  if (!table.score_sheet?.length) return;
  byId("ending").hidden = false;
  byId("ending-words").textContent = resultWords(table, own);
  showIn(byId("ending-sheet"), table);
}

byId("last-hand").addEventListener("click", () => {
  byId("ending").hidden = true;
});
