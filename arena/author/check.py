"""Runs a bot through the awkward turns and some real games, and says what went wrong."""

import itertools
from dataclasses import dataclass, field

from arena import protocol
from arena.author.rehearsal import Scene, bot_seat_number, rehearse, scenes
from arena.game import Rules
from arena.league.bots import Bot
from arena.league.privacy import require_private
from arena.league.tournament import Tournament
from arena.referee.block import Limits
from arena.referee.bot_seat import BotSeat
from arena.referee.records import Fault, Notes
from arena.referee.table import Foul
from arena.report.incidents import describe_incident, describe_usage, log_tail
from arena.sandbox.guards import require_working_sandbox
from arena.sandbox.host import Host

_STARTING = "starting"


@dataclass
class CheckResult:
    bot: Bot
    limits: Limits
    notes: Notes
    steps_passed: list[str] = field(default_factory=list)
    step_failed: str | None = None

    @property
    def passed(self) -> bool:
        return self.step_failed is None

    def describe(self) -> str:
        """The whole report. It quotes the bot's own output, so it must be shown as plain text."""
        lines = [f"ok      {step}" for step in self.steps_passed]
        if self.step_failed:
            evidence = describe_incident(self.notes.incidents[0], self.bot.program)
            return "\n".join([*lines, f"FAILED  {self.step_failed}", "", evidence])
        lines += ["", describe_usage([self.notes], self.limits), *log_tail(self.notes.log, lines=5)]
        return "\n".join([*lines, "", f"{self.bot.name} passed."])


def check_bot(bot: Bot, league: Tournament | None = None, *, sandboxed: bool = True) -> CheckResult:
    """Under a league's rules, limits and table size, or else the defaults and any size. Stops at the first fault."""
    rules, limits, seats = (league.rules, league.limits, league.seats) if league else (Rules(), Limits(), None)
    bot.require_runtime()
    if sandboxed:
        require_private([bot], league.paths if league else None)
        require_working_sandbox()
    result = CheckResult(bot, limits, Notes(bot=0, leg=0))
    with Host(sandboxed=sandboxed) as host:
        for size, same_size in itertools.groupby(scenes(rules, seats), key=lambda scene: len(scene.counts)):
            seat = BotSeat(host, bot.program, limits, result.notes)
            _check_at_one_table(seat, size, list(same_size), rules, result)
            seat.leave()
            if not result.passed:
                break
    return result


def _check_at_one_table(seat: BotSeat, size: int, to_play: list[Scene], rules: Rules, result: CheckResult) -> None:
    number = bot_seat_number(size)
    try:
        seat.start(protocol.hello(number, size, rules, result.limits.move_ms, seed=1))
    except Foul as foul:
        seat.dismiss(Fault(number, foul.kind, foul.detail, "start"))
        result.step_failed = to_play[0].title if result.steps_passed else _STARTING
        return
    result.steps_passed = result.steps_passed or [_STARTING]
    games = 0
    for scene in to_play:
        for _ in rehearse(scene, seat, rules, games):
            games += 1
            if result.notes.incidents:
                result.step_failed = scene.title
                return
        result.steps_passed.append(scene.title)
