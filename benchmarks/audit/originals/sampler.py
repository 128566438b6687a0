"""Imagines the rivals' hands, trusts those that fit their bids, and makes the move that does best across them."""

import numpy as np

from arena.sdk import CHALLENGE, SPOT_ON, Bid, Move, Turn, run

SAMPLES = 300
FIT = 2.0  # each matching die makes a hand this much likelier to have bid a face


def play(turn: Turn) -> Move:
    rng = np.random.default_rng(turn.random.getrandbits(32))
    held = rng.multinomial(turn.counts, [1 / 6] * 6, (SAMPLES, len(turn.counts)))  # [sample, seat, face]
    held[:, turn.seat] = np.bincount(turn.dice, minlength=7)[1:]
    if turn.rules.ones != "plain":
        held[..., 1:] += held[..., :1]
    weights = np.ones(SAMPLES)
    for seat, _, face in turn.bids:
        if seat != turn.seat:
            weights *= FIT ** held[:, seat, face - 1] / (FIT ** held[:, seat]).sum(1)
    weights /= weights.sum()
    matches = held.sum(1)

    def chance(bid: Bid) -> float:
        return float(weights @ (matches[:, bid.face - 1] >= bid.quantity))

    # A false bid isn't always caught, and the noise keeps its choice among safe bids from showing its hand.
    values: dict[Move, float] = {bid: 0.15 + 0.6 * chance(bid) + turn.random.gauss(0, 0.05) for bid in turn.raises}
    if turn.bid:
        values[CHALLENGE] = 1 - chance(turn.bid)
        if turn.rules.spot_on:
            values[SPOT_ON] = float(weights @ (matches[:, turn.bid.face - 1] == turn.bid.quantity))
    return max(values, key=values.__getitem__)


if __name__ == "__main__":
    run(play)
