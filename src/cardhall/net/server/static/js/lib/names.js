// What the players at a table are called.

const NICKNAMES = "Alba Bruno Cleo Dario Esme Felix Greta Hugo Ines Jonas".split(" ");

/** A server's bot goes by a spec such as `best-2`, which does not read as a name. @param {Table} table */
export function nicknames({ seats }) {
  const taken = seats.map((seat) => seat?.name.toLowerCase());
  return seats.map((seat, index) => {
    if (!seat?.bot || /^\p{Lu}/u.test(seat.name)) return seat?.name ?? `Seat ${index + 1}`;
    const name = NICKNAMES[index];
    return taken.includes(name.toLowerCase()) ? `${name} Bot` : name;
  });
}
