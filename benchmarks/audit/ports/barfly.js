function play(turn) {
  const room = (bid) => turn.held(bid.face) + turn.hidden / 3 - bid.quantity;
  const [best] = [...turn.raises].sort((a, b) => room(b) - room(a) || b.face - a.face);
  if (!best || (turn.bid && room(turn.bid) < -0.7)) return "challenge";
  if (turn.bid && room(best) < -0.7) return Math.abs(room(turn.bid)) < 0.5 ? "spot_on" : "challenge";
  return best;
}
