// The form for a new table. Its fields come from the server's description of each game.

import { byId, fill, h, inputById } from "../lib/dom.js";
import { handsOf } from "../lib/terms.js";
import { label, listed } from "../lib/words.js";
import { openTable } from "./opening.js";

const [OPEN, ME] = ["", "*"];
const [gameChoice, seatChoice] = ["create-game", "create-seats"].map(inputById);
const seating = () => [...byId("seating").querySelectorAll("select")].map((seat) => seat.value);

/** @param {GameOption} option @param {import("../lib/dom.js").Attributes} common */
function optionInput({ kind, default: usual, choices = [], low, high }, common) {
  if (kind === "flag") return h("input", { ...common, type: "checkbox", checked: usual });
  if (kind === "number")
    return h("input", { ...common, type: "number", min: low, max: high, value: usual });
  if (kind !== "choice") return h("input", { ...common, value: [usual].flat().join("/") });
  return h(
    "select",
    common,
    choices.map((choice) => h("option", { selected: choice === usual }, choice)),
  );
}

/** @param {string} name @param {GameOption} option */
function optionField(name, option) {
  const input = optionInput(option, { name, "aria-describedby": `${name}-help` });
  const field =
    option.kind === "flag"
      ? h("label", "check", input, label(name))
      : h("label", "field", label(name), input);
  return h("div", {}, field, h("small", { id: `${name}-help` }, option.help));
}

/** Choosing "You" for one seat opens the one that was yours. @param {Event} event */
function sitOnce({ target }) {
  const seats = [...byId("seating").querySelectorAll("select")].filter(({ value }) => value === ME);
  for (const seat of seats) if (seats.length > 1 && seat !== target) seat.value = OPEN;
}

/** @param {Offer} game */
function showSeats(game) {
  const before = seating();
  const fields = Array.from({ length: Number(seatChoice.value) }, (_, seat) => {
    const kinds = [
      [ME, "You"],
      [OPEN, "Open seat"],
      ...game.bots.map(({ name }) => [name, `Bot: ${name}`]),
    ];
    const options = kinds.map(([value, words]) =>
      h("option", { value, selected: value === (before[seat] ?? (seat ? OPEN : ME)) }, words),
    );
    const partners =
      game.teams.find((team) => team.includes(seat))?.filter((s) => s !== seat) ?? [];
    const partnered =
      partners.length > 0 && `, partners ${listed(partners.map((s) => `${s + 1}`))}`;
    return h(
      "label",
      "field",
      `Seat ${seat + 1}${partnered || ""}`,
      h("select", { onchange: sitOnce }, options),
    );
  });
  fill(byId("seating"), fields);
}

/** @param {Offer} game */
function showGame(game) {
  const { seats, ...options } = { ...game.options, ...game.table_options };
  const { low = game.seats, high = game.seats } = seats ?? {};
  const counts = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  fill(
    seatChoice,
    counts.map((count) => h("option", { selected: count === game.seats }, count)),
  );
  inputById("hands").value = String(handsOf(game) ?? "");
  byId("seat-count").hidden = low === high;
  fill(
    byId("options"),
    Object.entries(options).map(([name, option]) =>
      optionField(name, { ...option, default: game.module.usualOptions?.[name] ?? option.default }),
    ),
  );
  showSeats(game);
}

function chosenOptions() {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (
    byId("options").querySelectorAll("[name]")
  );
  const given = [...inputs].filter((input) => input.value.trim());
  return Object.fromEntries(given.map((input) => [input.name, typedValue(input)]));
}

/** @param {HTMLInputElement} input */
function typedValue({ type, checked, value, defaultValue }) {
  if (type === "checkbox") return checked;
  // Where one number is usual, or slashes part several, a comma marks thousands: 250,500 is one.
  const thousands = /^\d+$/.test(defaultValue) || value.includes("/");
  return thousands ? value.replace(/(?<=\b\d{1,3}),(?=\d{3}\b(?!:))/g, "") : value;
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
  return openTable(
    request,
    seating().includes(ME) ? seating().indexOf(ME) : null,
    byId("create-problem"),
  );
}

/** @param {Offer[]} games */
export function offerCreating(games) {
  const chosen = () => games.find((game) => game.name === gameChoice.value) ?? games[0];
  fill(
    gameChoice,
    games.map(({ name, module }) => h("option", { value: name }, module.title)),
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
