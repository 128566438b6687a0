"""Plays a try: the check that an upload gets, and then as many games as fit its time."""

import contextlib
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.tournament import Tournament
from arena.engine.engine import local_engine
from arena.engine.queue import by_match
from arena.errors import MachineNotReady
from arena.intake.bots import HOUSE, Bot
from arena.intake.check.check import check_bot
from arena.intake.check.fault_line import find_line
from arena.intake.check.incidents import describe_incident, describe_usage
from arena.intake.ready import make_ready, with_packages
from arena.lab.duels.contest import Lap
from arena.lab.tries.bout import AGAINST_A_RIVAL, AGAINST_THE_TRY_BEFORE, MOST_SECONDS, Bout, Ready, new_conditions
from arena.lab.tries.lost_games import lost_games
from arena.lab.tries.result import TryResult
from arena.lab.tries.words import summary
from arena.program import Program
from arena.referee.block import Block
from arena.referee.records import Incident

_SECONDS_OF_PLAY = 1.7
_SECONDS_IN_A_HURRY = 0.7
_SHARE_FOR_THE_RIVAL = 0.35  # of the time, if the try before is played too


class Checked(NamedTuple):
    """A bot that passed the check of an earlier try."""

    bot: Bot
    seconds_a_move: float


class Plan(NamedTuple):
    """Whom a draft plays. It has a rival, the try before, or both."""

    rival: Bot | None
    before: Checked | None
    is_hurried: bool  # because other tries wait


def play_try(bot: Bot, plan: Plan, league: Tournament, on_built: Callable[[], object]) -> TryResult:
    """Check a bot and play it, under the league's rules and limits, in the sandbox."""
    check = check_bot(bot, league, on_built=on_built)
    if not check.passed:
        message = f"{bot.name} failed its check, at: {check.step_failed}. No games were played."
        details = describe_incident(check.notes.incidents[0], bot.program, check.line)
        return TryResult(message, details, 422, faults=1, line=check.line)
    draft = Ready(bot, check.program, check.seconds_a_move)
    no_games = TryResult("", looks=0, seconds_a_move=check.seconds_a_move)
    result = _play(draft, _bouts(draft, plan, league, no_games), plan, no_games)
    if not result.score:
        message = f"{bot.name} passed its check, but its games took over {MOST_SECONDS} s, and were stopped."
        return TryResult(message, describe_usage([check.notes], league.limits), 422)
    return result


def play_more(
    bot: Bot, plan: Plan, league: Tournament, earlier: TryResult, on_built: Callable[[], object]
) -> TryResult:
    """Add games to a try's. It is refused if they would not be games of the same kind."""
    draft = _built(Checked(bot, earlier.seconds_a_move), league)
    on_built()
    bouts = _bouts(draft, plan, league, earlier)
    if {bout.match for bout in bouts.all} != {score.match for score in earlier.scores}:
        reason = "Its rival or the league's rules have changed, or the try before it is no longer kept"
        return TryResult(f"No games can be added to that try. {reason}. Make a new try.", status=409)
    return _play(draft, bouts, plan, earlier)


class _Bouts(NamedTuple):
    rival: Bout | None
    before: Bout | None

    @property
    def all(self) -> list[Bout]:
        return [bout for bout in (self.rival, self.before) if bout]


def _bouts(draft: Ready, plan: Plan, league: Tournament, earlier: TryResult) -> _Bouts:
    rival = None
    before = None
    if plan.rival:
        rival = Bout(draft, _ready_rival(plan.rival, league), league, AGAINST_A_RIVAL, earlier.score)
    if plan.before:
        # A language that the machine has lost must not stop tries in another.
        with contextlib.suppress(MachineNotReady) if rival else contextlib.nullcontext():
            before = Bout(draft, _built(plan.before, league), league, AGAINST_THE_TRY_BEFORE, earlier.change)
    return _Bouts(rival, before)


def _built(checked: Checked, league: Tournament) -> Ready:
    programs = make_ready([checked.bot], new_conditions(league), league.packages, league.paths)
    return Ready(checked.bot, programs[checked.bot.identity.hash], checked.seconds_a_move)


def _ready_rival(rival: Bot, league: Tournament) -> Ready:
    """Build a rival and time it. A house bot of one file needs no build, and takes no time to speak of."""
    if rival.origin.startswith(HOUSE) and not rival.program.is_folder:
        return Ready(rival, with_packages([rival], league.packages)[rival.identity.hash], 0.0)
    check = check_bot(rival, league)
    return Ready(rival, check.program, check.seconds_a_move)


def _play(draft: Ready, bouts: _Bouts, plan: Plan, earlier: TryResult) -> TryResult:
    """Play the bouts in turn, and give the earlier result with their games added."""
    first = bouts.all[0]
    last = bouts.all[-1]
    programs = {**first.programs, **last.programs}
    seconds = _SECONDS_IN_A_HURRY if plan.is_hurried else _SECONDS_OF_PLAY
    deadline = time.monotonic() + seconds
    with local_engine(programs, first.conditions, first.contest.seats, jobs=1, deals=first.deals_a_lap) as engine:
        if first is not last:
            first.play(engine, seconds * _SHARE_FOR_THE_RIVAL, is_hurried=plan.is_hurried)
        last.play(engine, deadline - time.monotonic(), is_hurried=plan.is_hurried)
    change = bouts.before.score() if bouts.before else None
    result = replace(earlier, score=first.score(), change=change, looks=earlier.looks + 1)
    result.faults = sum(score.faults for score in result.scores)
    result.message = summary(draft.bot.name, result)
    faulty = [bout for bout in bouts.all if bout.contest.sides[0].first_incident]
    if faulty and not earlier.faults:
        _add_evidence(result, draft, faulty[0])
    elif first.lap_to_show and not earlier.looks:
        _add_evidence(result, draft, first)
    return result


def _add_evidence(result: TryResult, draft: Ready, bout: Bout) -> None:
    """Give the result what the draft used, some games that it lost, and its first fault."""
    ((block, packed),) = bout.lap_to_show
    result.lost = lost_games(block, packed.read_games(), draft.program)
    own_notes = [notes for notes in packed.read_notes() if notes.bot == 0]
    result.details = describe_usage(own_notes, block.conditions.limits)
    incident = bout.contest.sides[0].first_incident
    if incident:
        source = draft.bot.program
        own_hash = draft.bot.identity.hash
        result.line = find_line(
            incident, source, draft.program, lambda traced: _play_again(block, {**bout.programs, own_hash: traced})
        )
        result.details = f"{describe_incident(incident, source, result.line)}\n\n{result.details}"


def _play_again(block: Block, programs: Mapping[str, Program]) -> list[Incident]:
    """Play a block once more, and give the incidents of its first bot. There are none if the time runs out."""
    finished: Lap = []
    deadline = time.monotonic() + MOST_SECONDS
    with local_engine(programs, block.conditions, block.seats, jobs=1, deals=block.size) as engine:
        engine.want(by_match([block]))
        while not finished and time.monotonic() < deadline and engine.step(finished.extend):
            pass
        engine.raise_if_set_aside()
    own_notes = [notes for _, packed in finished for notes in packed.read_notes() if notes.bot == 0]
    return [incident for notes in own_notes for incident in notes.incidents]
