function play(turn) {
  const first = turn.bids.find((bid) => bid.seat === turn.seat);
  if (turn.bid && turn.chance(turn.bid) < (first?.face === turn.bid.face ? 0.5 : 0.22)) return "challenge";
  const anyBest = (bids, worth) => pick(bids.filter((bid) => worth(bid) === Math.max(...bids.map(worth))));
  const safe = turn.raises.filter((bid) => turn.chance(bid) > 0.5);
  if (safe.length && !first && Math.random() < 0.7) return anyBest(safe, (bid) => -turn.held(bid.face));
  return turn.raises.length ? anyBest(turn.raises, turn.chance) : "challenge";
}
