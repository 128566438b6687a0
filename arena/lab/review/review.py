"""A bot's review: its leaks, which are the habits that cost it most, and its tells."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.errors import Remedy
from arena.game import Rules
from arena.lab.review.clusters import Clusters
from arena.lab.review.code import language_for_code
from arena.lab.review.leaks import FaultLeak, Leak, find_faults, find_leaks
from arena.lab.review.learner import Learner
from arena.lab.review.tells import Tell, find_tells
from arena.lab.review.turns import Turns
from arena.referee.advice import Advice
from arena.schedule.schedule import Schedule
from arena.store import sample
from arena.store.games import PlayedGame
from arena.store.reader import Store


class Review(NamedTuple):
    name: str
    seats: int
    games: int
    games_read: int
    games_needed: int  # With fewer, only faults are looked for.
    leaks: list[Leak | FaultLeak]
    tells: list[Tell]
    rules: Rules
    language: str | None = None  # in which its advice is given as code
    test_notes: tuple[str, ...] = ()  # what kept the advice from being tested in full, or the learner from playing
    remedies: tuple[Remedy, ...] = ()  # for what the notes tell of
    learner: Learner | None = None  # what a rival wins once it has learnt this bot

    @property
    def advice(self) -> list[Advice]:
        return [leak.advice for leak in self.leaks if isinstance(leak, Leak)]

    @property
    def has_enough_games(self) -> bool:
        return self.games >= self.games_needed

    def with_notes(self, notes: Sequence[str], remedies: Sequence[Remedy]) -> "Review":
        """Give the review with more notes on its games, and their remedies. None is told twice."""
        all_notes = tuple(dict.fromkeys([*self.test_notes, *notes]))
        all_remedies = tuple(dict.fromkeys([*self.remedies, *remedies]))
        return self._replace(test_notes=all_notes, remedies=all_remedies)


FEWEST_DEALS = 20
FEWEST_GAMES = 100


def review_bot(store: Store, schedule: Schedule, name: str) -> Review:
    """`name` is spelt as in the schedule."""
    blocks = store.blocks_of(schedule, name)
    games = sample.for_review(store, schedule, blocks, max(2 * FEWEST_DEALS, FEWEST_GAMES // schedule.seats + 1))
    review = review_games(games, name, schedule.seats, schedule.conditions.rules)
    source = next(bot.hash for bot in schedule.bots if bot.name == name)
    language = language_for_code(store.program(source)) if review.advice and store.has_source(source) else None
    return review._replace(games=sum(stored.block.games for stored in blocks), language=language)


def review_games(games: Sequence[PlayedGame], name: str, seats: int, rules: Rules) -> Review:
    clusters, needed = Clusters(games), max(FEWEST_GAMES, FEWEST_DEALS * seats)
    leaks: list[Leak | FaultLeak] = []
    tells = []
    if len(games) >= needed:
        leaks += find_leaks(Turns(games, name, rules), games, rules, clusters)
        tells = find_tells(games, name, rules, clusters)
    if faults := find_faults(games, name, clusters):
        leaks.insert(next((at for at, leak in enumerate(leaks) if leak.gain < faults.gain), len(leaks)), faults)
    return Review(name, seats, len(games), len(games), needed, leaks, tells, rules)
