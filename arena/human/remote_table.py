"""A table whose person is far away. It plays on a thread of its own, so whoever brings their moves needn't wait."""

import contextlib
import logging
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from arena.config.tournament import Tournament
from arena.errors import ArenaError
from arena.game import IllegalMove
from arena.human.games import PersonLeft, games, names_by_seat
from arena.human.moves import broken_rule
from arena.human.sight import Sight, SightedSeat
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.preparation import prepare_play
from arena.protocol import Move
from arena.sandbox.host import Host
from arena.timers import after

log = logging.getLogger(__name__)


class MovedOn(Exception):
    """The prompt has had another answer already, as from a second tab."""


class Prompt(NamedTuple):
    """The table waits for a move, or after a game for the word to deal again."""

    number: int
    game_number: int
    sight: Sight
    since: float


class RemoteTable:
    def __init__(self, bots: Sequence[Bot], league: Tournament, starting: threading.Lock, idle_seconds: float) -> None:
        """Tables that share the lock `starting` start their bots one after another."""
        self.names = names_by_seat(bots)
        self.is_starting = True
        self.why_closed = ""  # the words that follow "Your table closed because"
        self._idle_seconds = idle_seconds
        self._changed = threading.Condition()
        self._prompt: Prompt | None = None
        self._prompts = self._games = 0
        self._answers: dict[int, Move | None] = {}  # by the prompt's number
        self._host: Host | None = None
        self._start = contextlib.ExitStack()
        threading.Thread(target=self._run, args=[list(bots), league, starting], name="table", daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return bool(self.why_closed)

    def prompt(self, patience: float = 0) -> Prompt | None:
        """None if the bots are still busy after so many seconds, or the table has ended."""
        with self._changed:
            self._changed.wait_for(lambda: self._prompt or self.has_ended, patience)
            return self._prompt

    def seconds_idle(self) -> float:
        return time.monotonic() - prompt.since if (prompt := self._prompt) else 0

    def answer(self, number: int, move: Move | None) -> None:
        """Answer a prompt, or raise IllegalMove or MovedOn. An answer that is sent twice is played once."""
        with self._changed:
            if self.has_ended or (number, move) in self._answers.items():
                return
            if not (self._host and self._prompt and self._prompt.number == number):
                raise MovedOn
            if (turn := self._prompt.sight.turn) and (rule := broken_rule(move, turn) if move else "that is no move"):
                raise IllegalMove(rule)
            self._prompt = None
            self._answers[number] = move
            self._host.resume()

    def end(self, why: str = "you left it, here or in another tab.") -> None:
        """Close the table. If it is closed already, the first cause stands."""
        with self._changed:
            self.why_closed = self.why_closed or why
            self._prompt = None
            if self._host:
                self._host.abandon()
            self._changed.notify_all()

    def _run(self, bots: list[Bot], league: Tournament, starting: threading.Lock) -> None:
        try:
            with self._start:
                self._start.callback(setattr, self, "is_starting", False)
                self._start.enter_context(starting)
                if not self.has_ended:
                    self._play(bots, league)
        except Exception as error:
            if not self.has_ended:
                is_foreseen = isinstance(error, ArenaError | OSError)
                log.error("A visitor's game was broken off: %s", error, exc_info=None if is_foreseen else error)
        finally:
            self._host = None
            self.end("of a problem on the league's machine. The organiser's log says what.")

    def _play(self, bots: list[Bot], league: Tournament) -> None:
        cache = BuildCache(league.paths.results, sandboxed=True)
        conditions, programs = prepare_play(bots, league, sandboxed=True, cache=cache)
        with Host(sandboxed=True, gives_way=True) as self._host:
            for game, _ in games(SightedSeat(self._choose), bots, programs, conditions, self._host):
                self._ask(Sight(conditions.rules, game.rounds, places=game.places))
                self._games += 1

    def _choose(self, sight: Sight) -> Move:
        move = self._ask(sight)
        assert move
        return move

    def _ask(self, sight: Sight) -> Move | None:
        """The bots are stopped meanwhile, so that they take no CPU time, and are charged none."""
        assert self._host
        self._start.close()
        with self._changed:
            if self.has_ended:
                raise PersonLeft
            self._host.pause()
            self._prompts += 1
            self._prompt = Prompt(self._prompts, self._games, sight, time.monotonic())
            self._changed.notify_all()
        idle = after(
            self._idle_seconds, lambda: self.end(f"you made no move for {self._idle_seconds / 60:.0f} minutes.")
        )
        self._host.wait_while_paused()
        idle.cancel()
        if self.has_ended:
            raise PersonLeft
        return self._answers[self._prompts]
