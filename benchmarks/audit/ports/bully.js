function play(turn) {
  const nerve = 0.35 + 0.4 * Math.random();
  for (let quantity = turn.total; quantity > 0; quantity--) {
    for (const { quantity: least, face } of [...turn.raises].reverse()) {
      if (quantity >= least && turn.chance({ quantity, face }) >= nerve) return { quantity, face };
    }
  }
  if (!turn.raises.length || (turn.bid && turn.chance(turn.bid) < 0.3)) return "challenge";
  return turn.raises.reduce((best, bid) => (turn.chance(bid) > turn.chance(best) ? bid : best));
}
