"""Runs a bot through the awkward turns and some real games, and says what went wrong."""

import itertools
import secrets
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from arena import protocol
from arena.config.tournament import Tournament
from arena.errors import Remedy
from arena.game import Rules
from arena.game.odds import moves_a_game
from arena.intake.bots import Bot
from arena.intake.check.causes import lacks_a_package, must_flush
from arena.intake.check.fault_line import SourceLine, find_line, ready_to_trace
from arena.intake.check.incidents import describe_incident, describe_usage
from arena.intake.check.quoting import log_tail
from arena.intake.check.scripted_games import Situation, bot_seat_number, play_situation, situations
from arena.intake.preparation import prepare_play
from arena.program import Program
from arena.referee.block import Limits
from arena.referee.bot_seat import BotSeat
from arena.referee.records import Fault, Incident, Notes
from arena.referee.table import Foul
from arena.sandbox.host import Host
from arena.text import duration

_STARTING = "starting"
_NEAR_THE_SHARE = 0.8
_SLOW_SECONDS_A_MOVE = 0.02
_MOVES_A_MATCH = 400 * moves_a_game(seats=2, dice=5) / 2
_TURNS_IN_A_LOW_BANK = 10
_PATIENCE = 3  # seconds; by default a silent bot has 20 before it faults, which would look like a hang
_STILL_WAITING = "Still waiting for its answer to hello. It is slow to start, or this machine is busy."
_OR_UNFLUSHED = "Or else it doesn't flush stdout after each line."


@dataclass(frozen=True)
class CheckForALeague(Remedy):
    """Check the bot again under a league's conditions, whose packages may hold the module that it lacks."""


@dataclass
class CheckResult:
    """How far a bot came in its check, and what it used on the way."""

    bot: Bot
    program: Program  # as it ran: built, if the bot is source
    limits: Limits
    notes: Notes
    steps_passed: list[str] = field(default_factory=list)
    step_failed: str | None = None
    line: SourceLine | None = None  # the place and the cause of its fault, if they could be found

    @property
    def passed(self) -> bool:
        return self.step_failed is None

    @property
    def remedies(self) -> list[Remedy]:
        """The ways on from a failed check that was made for no league."""
        if any(lacks_a_package(incident, self.bot.program) for incident in self.notes.incidents):
            return [CheckForALeague()]
        return []

    def describe(self) -> str:
        """Write the whole report. It quotes the bot's own output, so it must be shown as plain text."""
        lines = [f"ok      {step}" for step in self.steps_passed]
        if self.step_failed:
            evidence = describe_incident(self.notes.incidents[0], self.bot.program, self.line)
            return "\n".join([*lines, f"FAILED  {self.step_failed}", "", evidence])
        lines += ["", describe_usage([self.notes], self.limits), *log_tail(self.notes.log, lines=5)]
        warning = self._warning_about_time()
        if warning:
            lines += ["", warning]
        return "\n".join([*lines, "", f"{self.bot.name} passed."])

    @property
    def seconds_a_move(self) -> float:
        """The mean time that a move took, in CPU time and sleep together."""
        return (self.notes.cpu_ns + self.notes.asleep_ns) / 1e9 / max(self.notes.moves, 1)

    def _warning_about_time(self) -> str:
        """Warn of a pace that would overdraw the time bank or make a match long, or else say nothing."""
        pace = f"it takes {duration(self.seconds_a_move)} a move"
        average_ms = self.limits.average_ms
        if average_ms and self.seconds_a_move * 1000 > _NEAR_THE_SHARE * average_ms:
            return (
                f"Warning: {pace}, and each turn adds only {average_ms:,} ms to its time bank. Unless it thinks less "
                "when bank_ms is low, it will overdraw the bank and lose games, sooner on a slower machine."
            )
        if not average_ms and self.seconds_a_move > _SLOW_SECONDS_A_MOVE:
            match = duration(self.seconds_a_move * _MOVES_A_MATCH)
            return f"Warning: {pace}, sleep included. A match of 400 games against one rival would take about {match}."
        return ""


def check_bot(
    bot: Bot,
    league: Tournament | None = None,
    *,
    rules: Rules | None = None,
    sandboxed: bool = True,
    say: Callable[[str], object] = lambda _: None,
    on_built: Callable[[], object] = lambda: None,
) -> CheckResult:
    """Lead a bot through the awkward turns and some real games, as far as its first fault.

    It plays under the league's rules, limits and table size, or without a league under the defaults, at the smallest
    table and the largest. Given `rules` take the place of either's.
    """
    conditions, programs = prepare_play([bot], league, sandboxed=sandboxed, rules=rules)
    on_built()
    seats = league.seats if league else None
    seed = secrets.randbits(31)  # A fixed one would let a bot behave in the check and nowhere else.
    built = programs[bot.identity.hash]

    def lead(program: Program, say: Callable[[str], object]) -> CheckResult:
        result = CheckResult(bot, built, conditions.limits, Notes(bot=0, leg=0))
        all_situations = situations(conditions.rules, seats)
        with Host(sandboxed=sandboxed) as host:
            for _, same_size in itertools.groupby(all_situations, key=lambda situation: len(situation.counts)):
                seat = BotSeat(host, program, conditions.limits, result.notes)
                _check_at_one_table(seat, list(same_size), conditions.rules, seed, result, say)
                seat.leave()
                if not result.passed:
                    break
        return result

    def run_again(traced: Program) -> list[Incident]:
        return lead(traced, lambda _: None).notes.incidents

    result = lead(ready_to_trace(built, bot.program), say)
    if not result.passed:
        result.line = find_line(result.notes.incidents[0], bot.program, built, run_again, sandboxed=sandboxed)
    return result


def _check_at_one_table(
    seat: BotSeat, to_play: list[Situation], rules: Rules, seed: int, result: CheckResult, say: Callable[[str], object]
) -> None:
    """Start the bot at a table of one size, play its situations, and note each step in `result`."""
    size = len(to_play[0].counts)
    number = bot_seat_number(size)
    still_waiting = f"{_STILL_WAITING} {_OR_UNFLUSHED}" if must_flush(result.bot.program) else _STILL_WAITING
    reminder = threading.Timer(_PATIENCE, say, [still_waiting])
    try:
        reminder.start()
        seat.start(protocol.hello(number, size, rules, result.limits.move_ms, seed, result.limits.average_ms))
    except Foul as foul:
        seat.dismiss(Fault(number, foul.kind, foul.detail, "start"))
        first_step = _STARTING if result.program.build_error is None else "building"
        result.step_failed = to_play[0].title if result.steps_passed else first_step
        return
    finally:
        reminder.cancel()
    if not result.steps_passed:
        result.steps_passed.append(_STARTING)
    games = 0
    for situation in itertools.chain(to_play, _with_a_low_bank(seat, size, rules, result.limits)):
        for _ in play_situation(situation, seat, rules, games):
            games += 1
            if result.notes.incidents:
                result.step_failed = situation.title
                return
        result.steps_passed.append(situation.title)


def _with_a_low_bank(seat: BotSeat, size: int, rules: Rules, limits: Limits) -> Iterator[Situation]:
    """Give one more situation to a bot that has spent more than its share of time.

    It is shown the end of a leg, where it must think less or overdraw.
    """
    if limits.average_ms and seat.spends_more_than_its_share():
        seat.lower_bank_to(_TURNS_IN_A_LOW_BANK * limits.average_ms)
        yield Situation("a nearly empty time bank", [rules.dice] * size, games=100, seconds=3)
