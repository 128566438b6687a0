"""Learns by trial which kind of move wins the round, for each likelihood of the standing bid."""

from collections import Counter

from arena.sdk import CHALLENGE, SPOT_ON, Move, Reveal, Turn, run

BANDS, PRIOR = 5, 6
wins: Counter[tuple[int, str]] = Counter()
tries: Counter[tuple[int, str]] = Counter()
tried: list[tuple[int, tuple[int, str]]] = []  # in this round, with the seat


def on_reveal(reveal: Reveal) -> None:
    for seat, arm in tried:
        tries[arm] += 1
        wins[arm] += seat not in reveal.losers
    tried.clear()


def play(turn: Turn) -> Move:
    moves: dict[str, tuple[Move, float]] = {}  # each with a first guess at its chance of winning
    if turn.raises:
        best, other = max(turn.raises, key=turn.chance), turn.random.choice(turn.raises)
        moves |= {"best": (best, 0.2 + turn.chance(best) / 2), "any": (other, 0.15 + turn.chance(other) / 2)}
    if turn.bid:
        moves |= {
            "doubt": (CHALLENGE, 0.8 * (1 - turn.chance(turn.bid))),
            "hit": (SPOT_ON, turn.chance_exact(turn.bid)),
        }
    band = int(BANDS * turn.chance(turn.bid)) if turn.bid else -1

    def draw(kind: str) -> float:
        won, guess = wins[band, kind], PRIOR * moves[kind][1]
        return turn.random.betavariate(0.1 + won + guess, 0.1 + tries[band, kind] - won + PRIOR - guess)

    kind = max(moves, key=draw)
    tried.append((turn.seat, (band, kind)))
    return moves[kind][0]


if __name__ == "__main__":
    run(play, on_reveal=on_reveal)
