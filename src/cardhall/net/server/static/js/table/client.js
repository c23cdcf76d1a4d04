// One visit to a table, as a player or a spectator: messages in, drawings and actions out.

import { byId } from "../lib/dom.js";
import { ownName, password } from "../lib/memory.js";
import { termsOf } from "../lib/terms.js";
import { listed } from "../lib/words.js";
import { runClock } from "./clock.js";
import { endTurn, offerInsight, startTurn } from "./insight.js";
import { logEvents, logNote } from "./log.js";
import { showNews, showPassingProblem, showProblem } from "./notices.js";
import { Pacing } from "./pacing.js";
import { hasStandIn, namesAt, resultWords, showPlayers } from "./panels.js";
import { waitingRoom } from "./seating.js";
import { showEnding, showSheet } from "./sheet.js";
import { TableSocket } from "./socket.js";
import { sound } from "./sounds.js";

const MOST_OF_A_CLOCK_HELD = 0.25;
const READING_SECONDS = 3;
const [stage, status] = ["stage", "status"].map(byId);

// A turn may follow at once, and a double click's second half must not play it.
stage.addEventListener(
  "click",
  (event) => {
    const onMove =
      event.target instanceof Element && event.target.closest("[data-action]:not(.lifted)");
    if (event.detail < 2 || !onMove) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

export class TableClient {
  /** @type {number | null} */
  seat = null;
  /** @type {Position | null} */
  position = null;
  /** @type {TableSocket | null} */
  socket = null;
  /** Whether the visitor came to play, and found the game begun. */
  late = false;
  skipping = false;
  /** Called when the table object, or this visitor's part in it, has changed. */
  onChange = () => {};
  #pacing = new Pacing(
    (item) => this.#handle(item),
    () => this.table.clock * MOST_OF_A_CLOCK_HELD,
  );
  /** The latest hand whose board has been run out. */
  #ranOut = 0;
  /** The hand in which the viewer is choosing together with the others, or 0. */
  #picking = 0;
  #connected = false;

  /**
   * @param {Table} table @param {import("./seating.js").Setting} setting
   * @param {string | null} token Null to watch.
   */
  constructor(table, setting, token) {
    this.table = table;
    this.setting = setting;
    this.game = setting.game;
    this.token = token;
  }

  /**
   * @param {number | undefined} seat The one to take, if the token holds none yet.
   * @param {(code: string) => void} onRefused Called when the server turns this visit away.
   */
  connect(seat, onRefused) {
    const { table, token } = this;
    const player = { name: ownName(), password: password.get() ?? undefined };
    const greeting = token
      ? { type: "join", token, seat, updates: true, sends: ["plan", "rebuy"], ...player }
      : { type: "watch" };
    /** @param {Message} message */
    const onMessage = (message) => {
      if (message.type === "pong") return;
      this.#connected = true;
      this.#pacing.add(message, "view" in message && this.#asks(message));
      if (message.type !== "error") return;
      this.#pacing.catchUp();
      if (message.fatal) onRefused(message.code);
    };
    this.socket = new TableSocket({ ...greeting, table: table.id }, onMessage, () => {
      this.#pacing.catchUp();
      this.#pause("Reconnecting…");
    });
  }

  disconnect() {
    this.socket?.close();
  }

  skip() {
    this.skipping = Boolean(this.socket?.send({ type: "skip" }));
    this.#pacing.catchUp();
    this.onChange();
  }

  /** @param {Position} position */
  #asks({ type, together }) {
    return together ? together.waiting.includes(this.seat ?? -1) : type === "act";
  }

  /** @param {import("./pacing.js").Item} item @returns {number | void} The seconds that it stays up. */
  #handle(item) {
    switch (item.type) {
      case "hello":
        this.seat = item.seat;
        return this.showTable(item.table);
      case "table":
      case "end":
        return this.showTable(item.table);
      case "act":
      case "view":
        return this.showPosition(item);
      case "frame":
        return this.#showFrame(item);
      case "observe":
        return this.#showResult(item);
      case "error":
        return this.#showRefusal(item);
    }
  }

  /** @param {Position} position */
  #showResult(position) {
    const { view, hand } = position;
    const watched = !this.skipping && !this.#pacing.catchingUp && hand > this.#ranOut;
    const frames = (watched && this.game.runOut?.(view, this.table)) || [];
    this.#ranOut = hand;
    if (frames.length) {
      const type = /** @type {const} */ ("frame");
      return this.#pacing.insert([...frames.map((frame) => ({ ...frame, type, hand })), position]);
    }
    this.showPosition(position);
    return this.skipping ? 0 : Math.max(READING_SECONDS, this.game.readingTime?.(view) ?? 0);
  }

  /** @param {Frame & { hand: number }} frame */
  #showFrame({ view, hand, seconds, equities }) {
    /** @type {Position} */
    const position = { type: "view", hand, view };
    this.showPosition(position, equities);
    return seconds;
  }

  /** @param {Extract<Message, { type: "error" }>} refusal */
  #showRefusal({ code, error, fatal, seat, free }) {
    // The protocol counts seats from 0, and the page from 1.
    const others = listed(free?.map((each) => `${each + 1}`) ?? []);
    const words = seat === undefined ? error : `Seat ${seat + 1} is taken. Still free: ${others}.`;
    if (fatal) {
      showProblem(words);
      return this.#pause("Not connected");
    }
    showPassingProblem(words);
    if (code === "timeout") logNote("Your clock ran out.");
    if (code === "illegal") this.#draw(true);
  }

  /** @param {Table} table */
  showTable(table) {
    for (const [index, seat] of this.table.seats.entries()) {
      if (seat && !seat.left && hasStandIn(table, index) && table.status === "playing")
        showNews(`${seat.name} has left, and a bot takes over the seat.`);
    }
    const over = table.status === "finished";
    const justEnded = over && this.table.status !== "finished";
    if (over) {
      const seconds = justEnded && !this.skipping ? READING_SECONDS : 0;
      setTimeout(() => showEnding(table, this.seat), 1000 * seconds);
    }
    this.table = table;
    this.#showPlayers();
    showSheet(table);
    offerInsight(table, this.seat !== null && !table.out.includes(this.seat));
    byId("leave").hidden = this.seat === null || over;
    byId("watching").hidden = this.seat !== null || over;
    byId("again").hidden = !over;
    if (table.status === "waiting") {
      this.#setStatus("Waiting");
      this.#place([waitingRoom(table, this.seat, this.setting, (sent) => this.socket?.send(sent))]);
    }
    if (over) this.#pause(resultWords(table, this.seat), "over");
    this.onChange();
  }

  #showPlayers() {
    showPlayers(this.table, this.seat, this.game, this.position?.view ?? null);
    byId("terms").textContent = termsOf(
      this.table,
      this.game,
      this.setting.info,
      this.position?.hand,
    );
  }

  /** @param {Position} position @param {Frame["equities"]} [equities] */
  showPosition(position, equities) {
    const before = this.position;
    this.position = position;
    const { view, hand, clock, together } = position;
    const fresh = logEvents(position, namesAt(this.table));
    if (before?.hand !== hand) this.#startHand(position, before);
    const chosen = position.type === "act" && this.game.chosenAction?.(view);
    const mine = this.#asks(position) && !chosen;
    // Others' choices must not take the cards from under a finger that is picking.
    const picking = mine && this.#picking === hand && together;
    if (picking) together.picked = before?.together?.picked;
    else this.#draw(mine, fresh);
    this.#picking = mine && together ? hand : 0;
    equities?.then((shares) => position === this.position && this.#draw(false, [], shares));
    if (chosen) this.#send({ type: "action", id: position.id, action: chosen });
    if (mine) this.#setStatus("Your turn", "yours");
    else this.#setStatus(this.#waitingWords(position));
    runClock(mine && together ? together.clock : clock, this.table.clock);
    if (mine && position.type === "act") startTurn(this.table, this.token);
    else endTurn();
    if (this.skipping || (this.#pacing.catchingUp && !mine)) return;
    if (mine && !picking) sound("turn");
    else if (fresh.length && view.payoffs[this.seat ?? -1] > 0) sound("win");
    else if (fresh.length) sound(this.game.sound?.(fresh) ?? "card");
  }

  /** @param {Position} position @param {Position | null} before */
  #startHand({ view, hand }, before) {
    const { max_hands } = this.table;
    const mayEndSooner = this.setting.info?.has_end && !this.game.hands;
    const most = max_hands ? ` of ${mayEndSooner ? "at most " : ""}${max_hands}` : "";
    byId("hand").textContent = max_hands === 1 ? "" : `Hand ${hand}${most}`;
    this.#showPlayers();
    const news = before && !this.skipping && this.game.news?.(view, before.view);
    if (news) showNews(news);
  }

  /** @param {Position} position */
  #waitingWords({ view, together }) {
    const names = namesAt(this.table);
    const waiting = together?.waiting.map((seat) => names[seat]) ?? [];
    if (waiting.length) return `Waiting for ${listed(waiting)}`;
    if (view.turn !== null) return `${names[view.turn]} to play`;
    return view.over ? "The hand is over" : "Dealing the rest";
  }

  /** @param {boolean} acting @param {GameEvent[]} fresh @param {number[]} [equities] */
  #draw(acting, fresh = [], equities = undefined) {
    if (!this.position) return;
    const { view, together } = this.position;
    /** @type {Scene} */
    const scene = { view, names: namesAt(this.table), fresh, equities };
    scene.live = this.#connected && this.seat !== null;
    if (together) {
      scene.view = { ...view, turn: null };
      scene.together = { ...together, plan: acting ? this.#plan.bind(this) : undefined };
    } else if (acting) scene.play = this.#play.bind(this);
    this.#place([this.game.draw(scene)].flat(2).filter(Boolean));
  }

  /** @param {object} message */
  #send(message) {
    const sent = this.socket?.send(message);
    if (sent) showProblem();
    return sent;
  }

  /** @param {string} action */
  #play(action) {
    if (this.#send({ type: "action", id: this.position?.id, action })) this.#draw(false);
  }

  /** @param {string[]} actions @param {boolean} ready */
  #plan(actions, ready) {
    const { hand, together } = this.position ?? {};
    if (!together || !this.#send({ type: "plan", hand, actions, ready })) return;
    together.picked = actions;
    if (ready) this.#draw(false);
  }

  /** Show the position with nothing to press. @param {string} words */
  #pause(words, look = "") {
    [this.#connected, this.#picking] = [false, 0];
    this.#setStatus(words, look);
    this.#draw(false);
    runClock(null);
    endTurn();
  }

  /** @param {string} words */
  #setStatus(words, look = "") {
    status.textContent = words;
    status.className = look;
    document.title = `${look === "yours" ? "Your turn · " : ""}${this.game.title} · Cardhall`;
  }

  /** @param {Node[]} parts */
  #place(parts) {
    // A part that a game draws again as it was stays, and so keeps a press or the focus.
    const old = [...stage.childNodes].filter((part) => !parts.includes(part));
    // Keep the keyboard at the table, so that Tab reaches the next turn's first control.
    if (old.some((part) => part.contains(document.activeElement)))
      stage.focus({ preventScroll: true });
    for (const part of old) part.remove();
    for (const [place, part] of parts.entries()) {
      if (part.parentNode === stage) continue;
      if (place) stage.childNodes[place - 1].after(part);
      else stage.prepend(part);
    }
  }
}
