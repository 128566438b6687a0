"""Counts how often bids of each likelihood turn out true, and prices every move by those counts."""

from collections import Counter

from arena.game import chance_true
from arena.sdk import CHALLENGE, SPOT_ON, Hello, Move, Reveal, Turn, run

BANDS, PRIOR = 8, 4
seen: Counter[int] = Counter()
true: Counter[int] = Counter()
seats: list[int] = []


def on_hello(hello: Hello) -> None:
    seats.append(hello.seat)


def on_reveal(reveal: Reveal) -> None:
    dice = [die for hand in reveal.hands for die in hand]
    for bid in reveal.bids:
        if bid.seat != seats[0]:
            band = int(BANDS * chance_true(bid, reveal.hands[seats[0]], len(dice)))
            seen[band] += 1
            true[band] += dice.count(bid.face) + dice.count(1) >= bid.quantity


def play(turn: Turn) -> Move:
    values: dict[Move, float] = {bid: turn.chance(bid) + turn.random.gauss(0, 0.08) for bid in turn.raises}
    if turn.bid:
        chance = turn.chance(turn.bid)
        band = int(BANDS * chance)
        values[CHALLENGE] = 1 - (true[band] + PRIOR * chance) / (seen[band] + PRIOR)
        values[SPOT_ON] = turn.chance_exact(turn.bid)
    return max(values, key=values.__getitem__)


if __name__ == "__main__":
    run(play, on_hello=on_hello, on_reveal=on_reveal)
