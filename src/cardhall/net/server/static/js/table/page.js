// The table's page: works out whether this visitor plays, is invited or watches.

import { gameModule } from "../games/index.js";
import { api, reporting } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { newSeatToken, privateTables, seatToken } from "../lib/memory.js";
import { rulesOf, termsOf } from "../lib/terms.js";
import { copyable } from "../lib/widgets.js";
import { holdSeat } from "../lib/windows.js";
import "./keys.js";
import { showBanner } from "./banner.js";
import { TableClient } from "./client.js";
import { showProblem } from "./notices.js";
import { showPlayers } from "./panels.js";
import { invitation, inviteLink } from "./seating.js";

const INVITATION_REFRESH_MS = 1500;
const id = location.pathname.split("/")[2];
const asked = new URLSearchParams(location.search);
/** @type {import("./seating.js").Setting} */
let setting;
let leaving = false;

/** @param {Table} table @param {string | null} token */
function newClient(table, token) {
  const client = new TableClient(table, setting, token);
  client.onChange = () => showBanner(client, () => playAgain(client).catch(showError));
  return client;
}

/** @param {Error} error */
const showError = (error) => showProblem(error.message);

/** @param {Table} table @param {string | null} token @param {number} [seat] */
function enter(table, token, seat) {
  const client = newClient(table, token);
  showProblem();
  const release = token ? holdSeat(id) : undefined;
  client.connect(seat, (code) => {
    release?.();
    if (code === "replaced") {
      document.title = "Moved to another window · Cardhall";
      const onclick = () => location.reload();
      showProblem(
        "This seat is now open in another window. ",
        h("button", { class: "slim", onclick }, "Play here"),
      );
    } else if (token && code !== "limit") {
      forget(token);
      if (client.seat === null) api(`tables/${id}`).then(arrive).catch(showError);
      else byId("leave").hidden = true;
    }
  });
  byId("leave").onclick = () => {
    if (client.table.status === "playing" && !confirm("Give up your seat for good?")) return;
    leave(client).then(
      () => location.assign("/"),
      (error) => showProblem(`You still hold the seat. ${error.message}`),
    );
  };
  // Another window has left. Reconnecting from this one would take a new seat.
  addEventListener("storage", ({ oldValue }) => {
    if (token && oldValue === token && !leaving) location.reload();
  });
  return client;
}

/** Another window may have taken a new seat since. @param {string | null} token */
function forget(token) {
  if (seatToken(id).get() === token) seatToken(id).set(null);
}

/** Over HTTP, so that it needs no socket, and the token goes only once the seat is free. @param {TableClient} client */
async function leave(client) {
  leaving = true;
  await api(`tables/${id}/leave`, { json: {}, token: client.token }).catch((error) => {
    leaving = ["refused", "not_found"].includes(error.cause); // no seat to give up
    if (!leaving) throw error;
  });
  client.disconnect();
  forget(client.token);
}

/** @param {TableClient} client */
async function playAgain(client) {
  /** @type {Table} */
  const next = await api(`tables/${id}/rematch`, { json: {}, token: client.token });
  if (client.table.status === "playing") await leave(client);
  if (!seatToken(next.id).get()) newSeatToken(next.id);
  location.assign(`/table/${next.id}?seat=${client.seat}`);
}

/** Invite, and follow the seats meanwhile. @param {Table} table */
function invite(table) {
  let [latest, inviting] = [table, true];
  /** @param {string | null} token @param {number} [seat] */
  const accept = (token, seat) => {
    if (inviting) enter(latest, token, seat);
    inviting = false;
  };
  const form = invitation(
    setting,
    (seat) => inviting && accept(newSeatToken(id), seat),
    () => accept(null),
  );
  const show = () => {
    form.update(latest);
    showPlayers(latest, null, setting.game, null);
  };
  const refresh = async () => {
    /** @type {Table} A failure is tried again, and reported if the visitor then sits down. */
    const now = await api(`tables/${id}`).catch(() => latest);
    if (!inviting) return;
    if (now.status !== "waiting") return arrive(now).catch(showError);
    const changed = JSON.stringify(now.seats) !== JSON.stringify(latest.seats);
    latest = now;
    if (changed) show();
    setTimeout(refresh, INVITATION_REFRESH_MS);
  };
  byId("status").textContent = "You are invited";
  fill(byId("stage"), form.element);
  show();
  setTimeout(refresh, INVITATION_REFRESH_MS);
}

/** Show how a finished table ended. @param {Table} table */
async function showFinished(table) {
  const token = seatToken(id).get();
  const client = newClient(table, token);
  fill(byId("stage"));
  if (table.hands) {
    const path = `tables/${id}/hands/${table.hands}`;
    // A token that never got its seat earns a spectator's view.
    const { seat, steps, events } = await api(path, { token }).catch(() => api(path));
    client.seat = seat;
    client.showPosition({
      type: "observe",
      hand: table.hands,
      view: { ...steps.at(-1).view, events },
    });
  }
  client.showTable(table);
}

/** @param {Table} table */
async function arrive(table) {
  const token = seatToken(id).get();
  if (table.status === "finished") await showFinished(table);
  else if (asked.has("watch")) enter(table, null);
  else if (token) enter(table, token, asked.has("seat") ? Number(asked.get("seat")) : undefined);
  else if (table.status === "playing") enter(table, null).late = true;
  else invite(table);
}

async function open() {
  /** @type {[Table, Health, GameInfo[]]} */
  const [table, server, games] = await Promise.all([
    api(`tables/${id}`),
    api("health"),
    api("games"),
  ]);
  const game = await gameModule(table.game);
  const info = games.find(({ name }) => name === table.game);
  privateTables.keep(id, table.private && table.status !== "finished");
  setting = { game, server, info, terms: termsOf(table, game, info) };
  byId("game").textContent = game.title;
  byId("terms").textContent = setting.terms;
  fill(
    byId("rules"),
    rulesOf(table, game, info).map((rule) => h("li", {}, rule)),
  );
  fill(byId("invite"), copyable("the table's link", inviteLink(table)));
  showPlayers(table, null, game, null);
  byId("room").hidden = false;
  await arrive(table);
}

// Back may bring a page from the browser's memory, with its socket dead and its table long past.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
reporting(byId("failure"), open);
