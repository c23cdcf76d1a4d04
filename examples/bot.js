// A bot in JavaScript, for any game: cardhall match holdem "cmd:node examples/bot.js" random
// It reads one JSON message a line, and answers on standard output. Notes go to standard error.

function choose(view) {
  const [first, second] = view.hand;
  const pair = view.game === "holdem" && first[0] === second[0];
  if (pair && view.max_raise) return `raise ${view.max_raise}`;
  return view.legal.find((action) => action === "check" || action === "call") ?? view.legal[0];
}

function send(message) {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

import("node:readline").then((readline) => {
  readline.createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "hello") send({ type: "ready", protocol: 1 });
    if (message.type === "act") send({ type: "action", id: message.id, action: choose(message.view) });
  });
});
