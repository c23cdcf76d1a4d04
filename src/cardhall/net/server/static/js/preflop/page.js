// The preflop charts: choosing a table, and keeping the place in the page's address.

import { showLink } from "../calculator/link.js";
import { api, oneAtATime, reporting } from "../lib/api.js";
import { byId, fill, h, inputById } from "../lib/dom.js";
import { copyable } from "../lib/widgets.js";
import { startDrill, stopDrill } from "../solver/drill.js";
import { showNode } from "./node.js";

const [seats, stacks] = [inputById("seats"), inputById("stacks")];
/** The node that is wanted. */
let place = linked();

function linked() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return {
    seats: Number(parts.get("seats") ?? 6),
    stack: Number(parts.get("stack") ?? 100),
    bb_ante: Number(parts.get("bb_ante") ?? 0),
    path: parts.get("node")?.split(",").filter(Boolean) ?? [],
  };
}

function showPlace() {
  const { path, ...table } = place;
  const given = Object.entries({ ...table, node: path.join(",") }).filter(([, value]) => value);
  const parts = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  showLink(`${location.origin}${location.pathname}#${parts}`);
  const flags = given.map(
    ([name, value]) => `--${name.replace("_", "-")} ${name === "node" ? `"${value}"` : value}`,
  );
  fill(byId("command"), copyable("the command", ["cardhall preflop", ...flags].join(" ")));
}

const show = oneAtATime(() =>
  reporting(byId("problem"), async () => {
    const asked = place;
    /** @type {ChartAnswer} */
    const answer = await api("preflop", { json: asked });
    if (asked !== place) return;
    place = { ...asked, path: answer.node.path };
    showNode(answer, (path) => go({ ...asked, path }));
    byId("practise").hidden = answer.node.actions.length < 2;
    showPlace();
    byId("node").ariaBusy = "false";
  }),
);

/** @param {typeof place} wanted */
function go(wanted) {
  stopDrill();
  place = wanted;
  [seats.value, stacks.value] = [`${place.seats}`, `${place.stack},${place.bb_ante}`];
  byId("node").ariaBusy = "true";
  show();
}

for (const select of [seats, stacks]) {
  select.addEventListener("change", () => {
    const [stack, bb_ante] = (stacks.value || "100,0").split(",").map(Number);
    go({ seats: Number(seats.value || 6), stack, bb_ante, path: [] });
  });
}
byId("practise").addEventListener("click", () => startDrill("preflop/drill", place));
addEventListener("hashchange", () => go(linked()));
reporting(byId("problem"), async () => {
  /** @type {{ stack: number, bb_ante: number }[]} */
  const tables = await api("preflop");
  const options = tables.map(({ stack, bb_ante }) =>
    h("option", { value: `${stack},${bb_ante}` }, `${stack} bb`, bb_ante > 0 && ", with an ante"),
  );
  fill(stacks, options);
  go(place);
});
