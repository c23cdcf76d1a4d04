// Before the start: the invitation and the waiting room, in both of which seats are chosen.

import { fill, h } from "../lib/dom.js";
import { password, playerName } from "../lib/memory.js";
import { nicknames } from "../lib/names.js";
import { copyable, joinCommand } from "../lib/widgets.js";
import { counted, listed } from "../lib/words.js";
import { occupant } from "./panels.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {{ game: GameModule, server: Health, terms: string, info?: GameInfo }} Setting */

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

/** @param {Table} table */
export const inviteLink = (table) => `${location.origin}/table/${table.id}`;

/** @param {Child[]} children */
const onFelt = (...children) => h("div", "felt notice", h("div", "panel", ...children));

/** @param {Table} table @param {number} seat */
const partnersOf = ({ teams }, seat) =>
  teams.find((team) => team.includes(seat))?.filter((each) => each !== seat) ?? [];

/** A lobby's bots make way. Those of a hosted table stay. @param {Seat | null} seat @param {Health} server */
const isAvailable = (seat, server) => !seat || (seat.bot && server.can_create);

/** @param {Table} table @param {number | null} own @param {(seat: number) => Child} control */
function seatRows(table, own, control) {
  /** @param {number} seat */
  const name = (seat) => (seat === own ? "you" : nicknames(table)[seat]);
  return table.seats.map((_, seat) => {
    const partners = partnersOf(table, seat).map(name);
    return h(
      "li",
      {},
      h("span", "muted", seat + 1),
      h(
        "div",
        "who",
        occupant(table, seat, own),
        partners.length > 0 && h("span", "muted small", `partners ${listed(partners)}`),
      ),
      control(seat),
    );
  });
}

/**
 * @param {Table} table @param {number | null} own @param {Setting} setting
 * @param {(message: object) => void} send
 */
export function waitingRoom(table, own, { server, terms }, send) {
  const open = table.seats.filter((seat) => !seat).length;
  /** @param {number} seat */
  const move = (seat) =>
    own !== null &&
    isAvailable(table.seats[seat], server) &&
    h(
      "button",
      {
        type: "button",
        class: "slim",
        "aria-label": `Sit here: seat ${seat + 1}`,
        onclick: () => send({ type: "move", seat }),
      },
      "Sit here",
    );
  const start = () => send({ type: "start" });
  return onFelt(
    h("h2", {}, `Waiting for ${counted(open, "more player")}`),
    h("p", "terms", terms),
    h("ol", "seat-list", seatRows(table, own, move)),
    own === null && h("a", { class: "button", href: inviteLink(table) }, "Join this table"),
    h("p", "muted small", "Send this link to a friend:"),
    copyable("the link", inviteLink(table)),
    LOOPBACK.includes(location.hostname) &&
      h(
        "p",
        "muted small",
        "It works on this computer only. For others, serve with ",
        h("code", {}, "--host 0.0.0.0"),
        " and use this computer’s name.",
      ),
    h("p", "muted small", "Or seat your own bot:"),
    copyable("the command", joinCommand(`/table/${table.id}`, server)),
    own !== null &&
      server.can_create &&
      h("button", { type: "button", class: "primary", onclick: start }, "Fill with bots and start"),
  );
}

/** An open seat that partners a person, or else the first. @param {Table} table */
function suggestedSeat(table) {
  const open = [...table.seats.keys()].filter((seat) => !table.seats[seat]);
  /** @param {number} seat */
  const isPerson = (seat) => table.seats[seat]?.bot === false && !table.seats[seat].user_bot;
  return open.find((seat) => partnersOf(table, seat).some(isPerson)) ?? open[0];
}

/**
 * The form for a visitor without a seat. `update` redraws its seats, and keeps what was typed.
 * @param {Setting} setting @param {(seat?: number) => void} sit @param {() => void} watch
 */
export function invitation({ game, server, terms }, sit, watch) {
  const seats = h("ol", "seat-list");
  /** @type {number | undefined} */
  let picked;
  /** @type {number | undefined} None where any seat will do, so that a race refuses nobody. */
  let wanted;
  const name = h("input", {
    maxlength: 32,
    placeholder: "Guest",
    autocomplete: "username",
    value: playerName.get(),
  });
  const secret = h("input", {
    type: "password",
    autocomplete: "current-password",
    required: true,
    value: password.get(),
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    playerName.set(name.value.trim());
    if (server.password) password.set(secret.value);
    sit(picked ?? wanted);
  };

  /** @param {Table} table */
  function update(table) {
    if (picked !== undefined && !isAvailable(table.seats[picked], server)) picked = undefined;
    const shown = picked ?? suggestedSeat(table);
    wanted = table.teams.length < table.seats.length ? shown : undefined;
    /** @param {number} seat */
    const choice = (seat) =>
      isAvailable(table.seats[seat], server) &&
      h(
        "label",
        "row small",
        h("input", {
          type: "radio",
          name: "seat",
          checked: seat === shown,
          "aria-label": `Sit here: seat ${seat + 1}`,
          onchange: () => {
            picked = seat;
          },
        }),
        "Sit here",
      );
    fill(seats, seatRows(table, null, choice));
  }

  const element = onFelt(
    h("h2", {}, `Join this table of ${game.title}`),
    h("p", "terms", terms),
    h(
      "form",
      { class: "stack", onsubmit },
      seats,
      h("label", "field", "Your name", name),
      server.password && h("label", "field", "Password", secret),
      h(
        "div",
        "row",
        h("button", "primary", "Take a seat"),
        h("button", { type: "button", onclick: watch }, "Just watch"),
      ),
    ),
  );
  return { element, update };
}
