// Where replayed hands come from: a table on this server, or a file.

import { api } from "../lib/api.js";
import { seatToken } from "../lib/memory.js";
import { nicknames } from "../lib/names.js";

const LARGEST_FILE = 8_000_000;

/**
 * @typedef {object} Opened
 * @property {string} name
 * @property {Replay} replay
 * @property {boolean} [uploaded] A file's hands are of built-in games.
 * @property {() => Promise<Decision[]>} [review]
 * @property {number} [start] The step at which it opens.
 *
 * @typedef {object} Source
 * @property {string | null} table The id of the table, if the hands were played here.
 * @property {boolean} usable False if there is nothing in it but a hand that cannot be played.
 * @property {(place: number) => boolean} has Whether there may be a hand there, counted from 1.
 * @property {(place: number, seat: number | string | null) => Promise<Opened>} open
 */

/** @param {string} id @returns {Promise<Source>} */
export async function tableSource(id) {
  const path = `tables/${encodeURIComponent(id)}`;
  const token = seatToken(id).get();
  /** @type {Table} */
  let table = await api(path);
  return {
    table: id,
    usable: true,
    has: (place) => place >= 1 && place <= table.hands,
    async open(place) {
      const replay = await api(`${path}/hands/${place}`, { token });
      table = await api(path); // it may have played on
      replay.players = nicknames(table);
      const review = () => api(`${path}/hands/${place}/review`, { token });
      return { name: `Hand ${place}`, replay, review, uploaded: false };
    },
  };
}

/** The server keeps nothing: it reads a batch of hands, and replays one that is sent back. @param {Blob} file @returns {Promise<Source>} */
export async function fileSource(file) {
  if (file.size > LARGEST_FILE) {
    throw new Error("The file is larger than 8 MB. Use cardhall replay for it, or send a part.");
  }
  /** @type {Upload} */
  let batch = await api("hands", { file });
  return {
    table: null,
    usable: batch.hands.length > 1 || !batch.hands[0].error,
    has: (place) => place >= 1 && (batch.more || place < batch.first + batch.hands.length),
    async open(place, wanted) {
      if (!batch.hands[place - batch.first]) batch = await api(`hands?around=${place}`, { file });
      const hand = batch.hands[place - batch.first];
      const name = `Hand ${place}${hand.number === place ? "" : ` (no. ${hand.number} in its file)`}`;
      if (hand.error) throw new Error(`${name}: ${hand.error}`, { cause: "unplayable" });
      const absent = typeof wanted === "string" && !hand.players.includes(wanted);
      const seat = (absent ? null : wanted) ?? hand.hero;
      const notes = Object.entries(batch.notes[place - batch.first]);
      const replay = await api("replay", { json: { hand, seat } });
      for (const [before, note] of notes) replay.steps[Number(before) + 1].note = note;
      const review = () => api("review", { json: { hand, seat: replay.seat } });
      return { name, replay, review, uploaded: true };
    },
  };
}
