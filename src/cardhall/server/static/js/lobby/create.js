// The form for a new table. Its fields come from the server's description of each game.

import { byId, fill, h, inputById } from "../lib/dom.js";
import { gameTitle, label } from "../lib/words.js";
import { openTable } from "./opening.js";

const [OPEN, ME] = ["", "*"];
const [gameChoice, seatChoice] = ["create-game", "create-seats"].map(inputById);
const seating = () => [...byId("seating").querySelectorAll("select")].map((seat) => seat.value);

/** @param {string} name @param {GameOption} option */
function optionField(name, { kind, default: usual, help, choices = [], low, high }) {
  const text = Array.isArray(usual) ? usual.join("/") : String(usual);
  const number = kind === "number" && { type: "number", min: low, max: high };
  if (kind === "flag") {
    return h(
      "label",
      { class: "check", title: help },
      h("input", { name, type: "checkbox", checked: usual }),
      label(name),
    );
  }
  const input =
    kind === "choice"
      ? h(
          "select",
          { name },
          choices.map((choice) => h("option", { selected: choice === usual }, choice)),
        )
      : h("input", { name, value: text, ...number });
  return h("label", { class: "field", title: help }, label(name), input);
}

/** @param {GameInfo} game */
function showSeats(game) {
  const before = seating();
  const fields = Array.from({ length: Number(seatChoice.value) }, (_, seat) => {
    const kinds = [
      ...(seat ? [] : [[ME, "You"]]),
      [OPEN, "Open, for a friend"],
      ...game.bots.map(({ name }) => [name, `Bot: ${name}`]),
    ];
    const options = kinds.map(([value, words]) =>
      h("option", { value, selected: value === before[seat] }, words),
    );
    return h("label", "field", `Seat ${seat + 1}`, h("select", {}, options));
  });
  fill(byId("seating"), fields);
}

/** @param {GameInfo} game */
function showGame(game) {
  const { seats, ...options } = { ...game.options, ...game.table_options };
  const { low = game.seats, high = game.seats } = seats ?? {};
  const counts = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  fill(
    seatChoice,
    counts.map((count) => h("option", { selected: count === game.seats }, count)),
  );
  byId("seat-count").hidden = low === high;
  fill(
    byId("options"),
    Object.entries(options).map(([name, option]) => optionField(name, option)),
  );
  showSeats(game);
}

function chosenOptions() {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (
    byId("options").querySelectorAll("[name]")
  );
  const given = [...inputs].filter((input) => input.value.trim());
  return Object.fromEntries(
    given.map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value]),
  );
}

function create() {
  const request = {
    game: gameChoice.value,
    options: chosenOptions(),
    bots: seating().map((seat) => (seat === OPEN || seat === ME ? null : seat)),
    hands: inputById("hands").valueAsNumber || null,
    clock: inputById("clock").valueAsNumber,
    pace: Number(inputById("pace").value),
    private: inputById("private").checked,
    insight: inputById("insight").checked,
  };
  return openTable(request, seating().includes(ME), byId("create-problem"));
}

/** @param {GameInfo[]} games */
export function offerCreating(games) {
  const chosen = () => games.find((game) => game.name === gameChoice.value) ?? games[0];
  fill(
    gameChoice,
    games.map(({ name }) => h("option", { value: name }, gameTitle(name))),
  );
  gameChoice.addEventListener("change", () => showGame(chosen()));
  seatChoice.addEventListener("change", () => showSeats(chosen()));
  byId("create").addEventListener("submit", (event) => {
    event.preventDefault();
    create();
  });
  showGame(chosen());
  byId("creating").hidden = false;
}
