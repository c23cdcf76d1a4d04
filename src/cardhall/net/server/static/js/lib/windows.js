// Which seats are open in this browser's other windows. Opening one again would take it from them.

const channel = new BroadcastChannel("cardhall");

/** Say that this window holds its seat at a table, until the function returned is called. @param {string} table */
export function holdSeat(table) {
  const tell = (held = true) => channel.postMessage({ table, held });
  const release = () => {
    channel.onmessage = null;
    removeEventListener("pagehide", release);
    tell(false);
  };
  channel.onmessage = ({ data }) => data.asks === table && tell();
  addEventListener("pagehide", release);
  tell();
  return release;
}

/** @param {string} table @param {(held: boolean) => void} told Called with each change. */
export function followSeat(table, told) {
  channel.onmessage = ({ data }) => data.table === table && told(data.held);
  channel.postMessage({ asks: table });
}
