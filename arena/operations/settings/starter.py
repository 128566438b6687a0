"""Finds out what the unedited starter would earn, by playing it against each baseline."""

import math
import secrets
import time
from collections.abc import Mapping
from typing import NamedTuple

from arena.config.marking import Scheme
from arena.config.tournament import Tournament
from arena.course.marks.marks import Mark, mark_before_rank
from arena.course.marks.verdicts import Beats, judge
from arena.engine.engine import local_engine
from arena.errors import ArenaError
from arena.events import Built, Listener
from arena.game import Rules
from arena.intake.bots import HOUSE, Bot, load_bot
from arena.intake.listed import listed_bots
from arena.intake.ready import make_ready
from arena.lab.duels.contest import Contest, play
from arena.lab.duels.field import Field
from arena.league import OpenLeague
from arena.operations.settings.values import points_key
from arena.ratings.share import Share
from arena.referee.block import Conditions, Limits
from arena.schedule.schedule import find_twins

_GAMES_A_LAP = 200
_MOST_LAPS = 10  # Like a final, it adds games while the result is too close to call.
_SECONDS_FOR_MORE_LAPS = 8


class Meeting(NamedTuple):
    """All on which the starter's result against one baseline depends."""

    rival: str  # its hash
    rules: Rules
    seats: int
    limits: Limits
    packages: tuple[str, ...]


class Showing(NamedTuple):
    beats: Beats
    faults: int
    games: int


class StarterTrial:
    """The starter under one tournament file's settings."""

    def __init__(self, league: OpenLeague, tournament: Tournament) -> None:
        self.scheme = tournament.marks or Scheme({})
        self.rivals: dict[Meeting, Bot] = {}  # what has to be played
        self._meetings: dict[str, Meeting | None] = {}  # by baseline. None for the starter itself.
        self._tournament = tournament
        starter = _starter()
        listed = {points_key(bot.name): bot for bot in listed_bots(tournament)}
        for name, points in self.scheme.beat.items():
            if points:
                rival = listed.get(points_key(name)) or _submitted(league, name)
                self._meetings[name] = None if find_twins([starter, rival]) else self._meet(rival)
        if self.scheme.sound and not self.rivals:  # Only games can show whether it faults.
            self._meet(starter)

    @property
    def copies(self) -> list[str]:
        """The baselines that are the starter itself."""
        return [name for name, meeting in self._meetings.items() if meeting is None]

    def mark(self, showings: Mapping[Meeting, Showing]) -> Mark:
        """Give its mark before any points for rank. A bot doesn't beat a copy of itself."""
        beats = {
            name: showings[meeting].beats if meeting else Beats(verdict="no")
            for name, meeting in self._meetings.items()
        }
        faults = sum(showings[meeting].faults for meeting in self.rivals)
        games = sum(showings[meeting].games for meeting in self.rivals)
        return mark_before_rank(self.scheme, beats, (faults, games))

    def _meet(self, rival: Bot) -> Meeting:
        tournament = self._tournament
        meeting = Meeting(
            rival.identity.hash, tournament.rules, tournament.seats, tournament.limits, tournament.packages
        )
        self.rivals[meeting] = rival
        return meeting


def play_meeting(league: OpenLeague, listener: Listener, *, meeting: Meeting, rival: Bot) -> Showing:
    """Play in the sandbox, on new dice, with the rival in all other seats. This forks, so a server needs a child."""
    starter = _starter()
    contest = Contest([starter], Field([rival], meeting.seats))
    conditions = Conditions(secrets.token_hex(32), meeting.rules, meeting.limits, sandboxed=True)
    programs = make_ready([starter, rival], conditions, meeting.packages, league.paths)
    listener(Built())
    deals = math.ceil(_GAMES_A_LAP / meeting.seats)
    enough_time = time.monotonic() + _SECONDS_FOR_MORE_LAPS
    beats = Beats()
    with local_engine(programs, conditions, meeting.seats, jobs=1, deals=deals) as engine:
        for _ in play([contest], engine, conditions, _MOST_LAPS * deals, deals_a_lap=deals):
            beats = judge(Share(*contest.ahead.share(looks=_MOST_LAPS), contest.games))
            if beats.verdict != "undecided" or time.monotonic() > enough_time:
                break
    return Showing(beats, contest.sides[0].faults, contest.games)


def _starter() -> Bot:
    return load_bot(f"{HOUSE}starter")


def _submitted(league: OpenLeague, name: str) -> Bot:
    entry = league.ledger().entry_named(name)
    program = league.program_of(league.work(entry).playing) if entry else None
    if not program:
        raise ArenaError(f"{name} has points, but is not in the league; take its points away")
    return Bot(name, program, name)
