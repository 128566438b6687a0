// A Liar's Dice bot. `play` is called on each of your turns.
// stdout is only for answers: use console.error for your log.
// Node 22.18 or later runs it by stripping the types, so use no enum or namespace, and import files as "./name.ts".
import { createInterface } from "node:readline";

type Bid = { quantity: number; face: number };
type Move = ({ action: "bid" } & Bid) | { action: "challenge" | "spot_on" };
type Rules = {
  dice: number; ones: string; spot_on: boolean;
  opener?: string; stakes?: string; foul?: string; calza?: boolean; palifico?: boolean; // only if the league sets them
};
type Turn = {
  dice: number[]; counts: number[]; bids: (Bid & { seat: number })[]; raises: Bid[];
  wild?: boolean; palifico?: boolean; bank_ms?: number;
};

let rules: Rules;
let params: { slack?: number }; // Its settings, if it was given any.

function play(turn: Turn): Move {
  // turn.dice is your hand, turn.counts each seat's number of dice, and turn.bids this round's bids.
  const hidden = turn.counts.reduce((sum, count) => sum + count) - turn.dice.length;
  const wild = turn.wild ?? rules.ones !== "plain"; // Some rules change it from round to round.
  const expected = (face: number) => {
    const matching = wild && face !== 1 ? [face, 1] : [face];
    return turn.dice.filter((die) => matching.includes(die)).length + (hidden * matching.length) / 6;
  };
  // How many more dice you expect than a bid needs, by your hand alone. What do the rivals' bids say of theirs?
  const slack = (bid: Bid) => expected(bid.face) - bid.quantity;

  // To think for longer, budget by turn.bank_ms, the time left in your bank (undefined if the league has none):
  // stop after turn.bank_ms / 20 milliseconds, and the bank never runs out.

  // turn.raises holds the lowest legal bid on each face. It is empty when no raise is left.
  const [best] = [...turn.raises].sort((a, b) => slack(b) - slack(a));
  const standing = turn.bids.at(-1); // Too quick to call it? Try -1.5 in place of -1.
  if (!best || (standing && slack(standing) < (params.slack ?? -1))) return { action: "challenge" };
  return { action: "bid", quantity: best.quantity, face: best.face }; // or { action: "spot_on" }
}

// Arena sends one JSON message a line. Answer hello and turn; reveal and game_over tell you what happened.
createInterface({ input: process.stdin }).on("line", (line: string) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    rules = message.rules;
    params = message.params ?? {};
    console.log(JSON.stringify({ ready: true }));
  } else if (message.type === "turn") {
    console.log(JSON.stringify(play(message)));
  }
});
