// What this browser remembers: a name, a preference, and the token of each seat that it holds.

/** @param {string} key @param {"localStorage" | "sessionStorage"} store */
function remembered(key, store = "localStorage") {
  // Storage may be switched off or full. The pages still work then, but forget on a reload.
  return {
    get() {
      try {
        return window[store].getItem(`cardhall:${key}`);
      } catch {
        return null;
      }
    },
    /** @param {string | null} value */
    set(value) {
      try {
        if (value === null) window[store].removeItem(`cardhall:${key}`);
        else window[store].setItem(`cardhall:${key}`, value);
      } catch {}
    },
  };
}

export const playerName = remembered("name");
export const insightShown = remembered("insight");
export const soundsOn = remembered("sounds");
export const password = remembered("password", "sessionStorage");

const guest = remembered("guest");
const guestNumber = guest.get() ?? String(Math.floor(10_000 + 90_000 * Math.random()));
guest.set(guestNumber);

/** The leaderboard goes by names, so those who give none must not all be "Guest". */
export const ownName = () => playerName.get()?.trim() || `Guest ${guestNumber}`;

const privateIds = remembered("private");

/** The private tables that this browser has been to, which no list of the server's has. */
export const privateTables = {
  all: () => privateIds.get()?.match(/\S+/g) ?? [],
  /** @param {string} id @param {boolean} kept */
  keep(id, kept) {
    privateIds.set([...this.all().filter((each) => each !== id), ...(kept ? [id] : [])].join(" "));
  },
};

/** @param {string} table */
export const seatToken = (table) => remembered(`seat:${table}`);

/** Make and keep the token with which this browser sits at a table. @param {string} table */
export function newSeatToken(table) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  const token = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  seatToken(table).set(token);
  return token;
}
