"""Plays a try's games against one rival, for as long as its share of the time lasts."""

import math
import secrets
import time
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from arena.config.tournament import Tournament
from arena.engine.engine import Engine
from arena.game.odds import moves_a_game
from arena.intake.bots import Bot
from arena.lab.duels.contest import Contest, Lap, play
from arena.lab.duels.field import Field
from arena.lab.tries.result import MOST_LOOKS, Score
from arena.program import Program
from arena.ratings.comparison import Comparison
from arena.referee.block import Conditions

MOST_SECONDS = 40  # A bout is cut off then, even in mid-block.
_PATIENCE = 5.0  # the seconds that slow bots, or a busy machine, get to reach the fewest games
_SECONDS_A_LAP = 2.5  # at most, by the bots' own clocks
_MOST_LAPS = 50
_REFEREES_SECONDS_A_MOVE = 1e-4


class Ready(NamedTuple):
    """A bot that can play."""

    bot: Bot
    program: Program  # built
    seconds_a_move: float


class Length(NamedTuple):
    games_a_lap: int
    fewest_games: int
    fewest_in_a_hurry: int


# At two seats these legs are as long as a league's, so a fault that comes late in one is found.
AGAINST_A_RIVAL = Length(games_a_lap=200, fewest_games=200, fewest_in_a_hurry=200)
# Shorter legs tell a change from a swing in form sooner. 600 games all but always show a gain of 100 Elo.
AGAINST_THE_TRY_BEFORE = Length(games_a_lap=100, fewest_games=600, fewest_in_a_hurry=400)


def new_conditions(league: Tournament) -> Conditions:
    """Give the league's rules and limits, in the sandbox, on new secret dice."""
    return Conditions(secrets.token_hex(32), league.rules, league.limits, sandboxed=True)


class Bout:
    """The draft at a table whose other seats one rival fills. Its games add to those of an `earlier` score."""

    def __init__(
        self, draft: Ready, rival: Ready, league: Tournament, length: Length, earlier: Score | None = None
    ) -> None:
        self.contest = Contest([draft.bot], Field([rival.bot], league.seats))
        self.programs: Mapping[str, Program] = {ready.bot.identity.hash: ready.program for ready in (rival, draft)}
        self.conditions = new_conditions(league)
        self.lap_to_show: Lap = []  # that of the draft's first fault, or else the first
        self._rival = rival.bot
        self._earlier = earlier
        self._length = length
        if earlier:
            self.contest.won = msgspec.json.decode(earlier.evidence, type=Comparison)
        seats = league.seats
        pace = draft.seconds_a_move + (seats - 1) * rival.seconds_a_move + seats * _REFEREES_SECONDS_A_MOVE
        deals_in_time = int(_SECONDS_A_LAP / (pace * moves_a_game(seats, league.rules.dice)))
        self.deals_a_lap = max(1, min(deals_in_time, math.ceil(length.games_a_lap / seats)))

    @property
    def match(self) -> str:
        """A name for all that the games depend on, but for their dice."""
        without_dice = msgspec.structs.replace(self.conditions, seed="any")
        return self.contest.lap(without_dice, 0, 1)[0].match

    def play(self, engine: Engine, seconds: float, *, is_hurried: bool) -> None:
        """Play for about so long. Only the clock ends it, and never the results, which would bias them."""
        started = time.monotonic()
        draft = self.contest.sides[0]
        had_faulted = False
        fewest_games = self._length.fewest_in_a_hurry if is_hurried else self._length.fewest_games
        deals = _MOST_LAPS * self.deals_a_lap
        laps = play([self.contest], engine, self.conditions, deals, deals_a_lap=self.deals_a_lap, seconds=MOST_SECONDS)
        for played, lap in enumerate(laps, 1):
            if played == 1 or (draft.first_incident and not had_faulted):
                self.lap_to_show = lap
            had_faulted = draft.first_incident is not None
            spent = time.monotonic() - started
            allowed = seconds if self.contest.games >= fewest_games else max(seconds, _PATIENCE)
            if spent + spent / played / 2 > allowed:
                break

    def score(self) -> Score | None:
        """Sum up all its games, or give None if there were none."""
        games = self.contest.won.games
        if not games:
            return None
        draft = self.contest.sides[0]
        estimate = self.contest.won.share(MOST_LOOKS)
        return Score(
            rival=self._rival.name,
            wins=draft.wins + (self._earlier.wins if self._earlier else 0),
            games=games,
            faults=draft.faults + (self._earlier.faults if self._earlier else 0),
            low=float(estimate.low),
            high=float(estimate.high),
            verdict=estimate.direction(1 / self.contest.seats),
            seats=self.contest.seats,
            match=self.match,
            evidence=msgspec.Raw(msgspec.json.encode(self.contest.won)),
        )
