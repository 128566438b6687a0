"""Keeps one of four temperaments while it wins games, and takes the next after each loss."""

from arena.sdk import CHALLENGE, GameOver, Hello, Move, Turn, run

TEMPERAMENTS = [(0.2, 0.0), (0.45, 0.4), (0.3, 0.7), (0.12, 0.25)]  # when it challenges, and how often it bluffs
state = {"seat": 0, "losses": 0}


def on_hello(hello: Hello) -> None:
    state["seat"] = hello.seat


def on_game_over(result: GameOver) -> None:
    state["losses"] += result.places[state["seat"]] > 1


def play(turn: Turn) -> Move:
    doubt, bluffing = TEMPERAMENTS[state["losses"] % len(TEMPERAMENTS)]
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < doubt):
        return CHALLENGE
    plausible = [bid for bid in turn.raises if turn.chance(bid) > 0.35]
    if plausible and turn.random.random() < bluffing:
        return turn.random.choice(plausible)
    return max(turn.raises, key=turn.chance)


if __name__ == "__main__":
    run(play, on_hello=on_hello, on_game_over=on_game_over)
