"""Learns within a leg which odds to challenge at. It tries each setting for three games, then keeps to the best.

So some legs settle on a good setting and some on a poor one, which makes the games of a leg far from independent.
"""

from arena.sdk import CHALLENGE, GameOver, Hello, Move, Turn, run

results: dict[float, list[bool]] = {0.15: [], 0.3: [], 0.45: [], 0.6: []}
hellos: list[Hello] = []


def setting() -> float:
    return max(results, key=lambda doubt: 2 if len(results[doubt]) < 3 else sum(results[doubt]) / len(results[doubt]))


def play(turn: Turn) -> Move:
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < setting()):
        return CHALLENGE
    return max(turn.raises, key=turn.chance)


def learn(ending: GameOver) -> None:
    results[setting()].append(ending.places[hellos[0].seat] == 1)


run(play, on_hello=hellos.append, on_game_over=learn)
