"""Decides, for each round, whether to exploit the rivals or to play safe."""

from pathlib import Path

from logit import MEMORY
from policy import Policy
from record import Record
from rival import Rival
from search import Search

from arena.sdk import GameOver, Hello, Move, Reveal, Turn

MOST_DICE = 5  # a bigger hand can fall in too many ways to search
LEAST_MOVES = 30  # of each rival, before its model is used


class Player:
    def __init__(self, data: Path = Path(__file__).parent) -> None:
        self._policy = Policy(data)
        self._search: Search | None = None
        self._searched_this_game = False

    def on_hello(self, hello: Hello) -> None:
        self._seat = hello.seat
        others = [seat for seat in range(hello.seats) if seat != hello.seat]
        self._rivals = {seat: Rival(seat, hello.rules, MEMORY // len(others)) for seat in others}
        self._record = Record(hello.seats)

    def play(self, turn: Turn) -> Move:
        if not self.exploits(turn):
            return self._policy.play(turn)
        self._searched_this_game = True
        self._search = self._search or Search(turn, self._rivals)
        return self._search.play(turn)

    def exploits(self, turn: Turn) -> bool:
        """Nothing here changes within a round, so a round is played all one way."""
        known = all(rival.moves_learnt >= LEAST_MOVES for seat, rival in self._rivals.items() if turn.counts[seat])
        return known and self._record.search_pays and max(turn.counts) <= MOST_DICE

    def on_reveal(self, reveal: Reveal) -> None:
        self._search = None
        if reveal.call != "fault" and max(map(len, reveal.hands)) <= MOST_DICE:
            for rival in self._rivals.values():
                rival.observe(reveal)

    def on_game_over(self, result: GameOver) -> None:
        self._record.add_game(self._searched_this_game, won=result.places[self._seat] == 1)
        self._searched_this_game = False
