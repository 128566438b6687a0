// A teacher's handout, to which each port in this folder is joined. A port defines `play`.
const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

function helpers(turn) {
  const total = turn.counts.reduce((sum, count) => sum + count);
  const hidden = total - turn.dice.length;
  const held = (face) => turn.dice.filter((die) => die === face || die === 1).length;
  const rolls = (k) => (k < 0 || k > hidden ? 0 : choose(hidden, k) * 2 ** k * 4 ** (hidden - k));
  const chance = (bid) => {
    let sum = 0;
    for (let k = bid.quantity - held(bid.face); k <= hidden; k++) sum += rolls(k);
    return sum / 6 ** hidden;
  };
  return { ...turn, total, hidden, held, chance, bid: turn.bids.at(-1) };
}

const pick = (items) => items[Math.floor(Math.random() * items.length)];

import("node:readline").then((readline) =>
  readline.createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "hello") console.log('{"ready":true,"events":false}');
    if (message.type !== "turn") return;
    const move = play(helpers(message));
    const answer = typeof move === "string" ? { action: move } : { action: "bid", quantity: move.quantity, face: move.face };
    console.log(JSON.stringify(answer));
  }),
);
