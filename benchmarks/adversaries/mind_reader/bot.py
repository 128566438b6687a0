"""A rival that has read the champion. It runs a copy, so it knows its code, data and state, but not its random draws.

It plays at two seats under the default rules, in a folder that also holds the champion's code.

With the param `feign` it plays like house:threshold until the champion has learnt that and has exploited it for that
many rounds. Then it strikes.
"""

from mirror import Mirror
from reading import Reading

from arena.sdk import CHALLENGE, GameOver, Hello, Move, Reveal, Turn, param, run


class MindReader:
    def on_hello(self, hello: Hello) -> None:
        self._mirror = Mirror(hello._replace(seat=1 - hello.seat))
        self._reading: Reading | None = None
        self._rounds_to_feign = param("feign", 0)

    def on_reveal(self, reveal: Reveal) -> None:
        self._rounds_to_feign -= self._mirror.share_searched(list(map(len, reveal.hands))) > 0
        self._mirror.on_reveal(reveal)
        self._reading = None

    def on_game_over(self, result: GameOver) -> None:
        self._mirror.on_game_over(result)

    def play(self, turn: Turn) -> Move:
        if self._rounds_to_feign > 0:
            is_doubtful = not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.4)
            return CHALLENGE if is_doubtful else max(turn.raises, key=turn.chance)
        self._reading = self._reading or Reading(self._mirror, turn)
        move: Move = self._reading.best_move(turn)
        return move


if __name__ == "__main__":
    reader = MindReader()
    run(reader.play, on_hello=reader.on_hello, on_reveal=reader.on_reveal, on_game_over=reader.on_game_over)
