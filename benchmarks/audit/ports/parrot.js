function play(turn) {
  if (!turn.bid) return pick(turn.raises);
  const same = turn.raises.find((bid) => bid.face === turn.bid.face);
  return same && turn.chance(same) > 0.45 * (1 - turn.chance(turn.bid)) ? same : "challenge";
}
