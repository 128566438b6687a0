// Unpacks the view of a game, which arena/report/game_view.py has worked out and worded. Nothing here touches the page.
"use strict";

// A step is a roll, a bid, a call, a reveal or the end. Its `bids` is how many of its round's bids have been made.
// A game in play has no `places`, and its last round has no reveal, and 0 for each hidden die.
function stepsOf(game) {
  const texts = (positions) => positions.map((position) => game.words[position]);

  function unpackStep([moment, ...odds], round, bids) {
    const [seat, ...positions] = game.moments[moment];
    const [kind, sentence, rules, above, headline, below, truth] = texts(positions);
    return { kind, seat, sentence, rules, above, headline, below, truth, odds: texts(odds), round, bids };
  }

  const steps = game.rounds.flatMap(([hands, bids, packedSteps, counted, lost, positions], index) => {
    const [callName, summary, ...fates] = texts(positions);
    const round = { number: index + 1, hands, counted, lost, callName, summary, fates, total: hands.flat().length };
    round.bids = bids.map(([seat, quantity, face]) => ({ seat, quantity, face }));
    round.steps = packedSteps.map((packed, position) => unpackStep(packed, round, Math.min(position, bids.length)));
    round.caller = round.steps.find((step) => step.kind === "call")?.seat;
    round.isOver = round.steps.at(-1).kind === "reveal";
    return round.steps;
  });
  const last = steps.at(-1);
  return game.places ? [...steps, unpackStep(game.result, last.round, last.bids)] : steps;
}
