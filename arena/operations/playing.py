"""Plays a league's games, and examines them: a run, a final, an audit, and the check of all that is stored."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from arena.contests.league.plan import RunOptions
from arena.contests.league.run import run_league
from arena.contests.league.standings import Standings
from arena.cores import available_cores
from arena.course.remedies import FinishTheImport
from arena.errors import ArenaError
from arena.events import Counted, Listener, Notice
from arena.intake.bots import Bot
from arena.jobs import queue
from arena.jobs.checks import finish_checks
from arena.jobs.tasks import AuditLeague, ImportDownload, Means, PlayFinal
from arena.league import OpenLeague
from arena.register.opening import has_register
from arena.store.reader import NotRunYet
from arena.store.verify import verify_results

# A run needs neither, and shouldn't wait for them to load.
if TYPE_CHECKING:
    from arena.audit.audit import Audit
    from arena.contests.final.play import FinalOutcome


class Verified(NamedTuple):
    games: int
    facts: int


def run(
    league: OpenLeague, options: RunOptions, listener: Listener, publish: Callable[[Standings], object]
) -> Standings:
    """Check the work that waits, play what is unplayed, and return the standings."""
    _check_what_waits(league, Means(options.sandboxed, options.jobs or available_cores()), listener)
    return run_league(league, options, listener, publish=publish)


def play_final(league: OpenLeague, task: PlayFinal, means: Means, listener: Listener) -> "FinalOutcome":
    """Check the work that waits, and play the final that is asked for, or find it played."""
    from arena.contests.final.play import FinalOutcome

    get_ready_for_a_final(league, means, listener)
    queue.remove_abandoned(league, PlayFinal)
    outcome = queue.do_now(league, task.as_of_now(league), means, listener)
    assert isinstance(outcome, FinalOutcome)
    return outcome


def get_ready_for_a_final(league: OpenLeague, means: Means, listener: Listener) -> None:
    """Make sure that all the work which has come can take part."""
    require_finished_imports(league)
    _check_what_waits(league, means, listener)


def require_finished_imports(league: OpenLeague) -> None:
    if has_register(league.paths) and queue.open_jobs(league.register, ImportDownload):
        raise ArenaError("an import is unfinished, so a final would leave its work out.", FinishTheImport())


def audit(league: OpenLeague, handed_out: Sequence[Bot], means: Means, listener: Listener) -> "Audit":
    """Look for copies and collusion. What is in the bots that the class was given is no evidence."""
    from arena.audit.audit import Audit

    with league.results():  # A league that hasn't been run is refused before anything is stored for it.
        starters = tuple((bot.name, league.register.files.keep_program(bot.program)) for bot in handed_out)
    queue.remove_abandoned(league, AuditLeague)
    found = queue.do_now(league, AuditLeague(starters), means, listener)
    assert isinstance(found, Audit)
    return found


def verify(league: OpenLeague, listener: Listener) -> Verified:
    """Try every checksum of the register, and referee every stored game again. Raises at the first that fails."""
    facts = league.register.verify() if has_register(league.paths) else 0
    try:
        with league.results() as (store, schedule):
            total = sum(stored.block.games for stored in store.all_blocks())
            done = 0

            def count(games: int) -> None:
                nonlocal done
                done += games
                listener(Counted("games verified", done, total))

            return Verified(verify_results(store, schedule, count), facts)
    except NotRunYet:
        if not facts:
            raise
        return Verified(0, facts)


def _check_what_waits(league: OpenLeague, means: Means, listener: Listener) -> None:
    if has_register(league.paths):
        for problem in dict.fromkeys(finish_checks(league, means, listener).values()):
            listener(Notice(f"Warning: some work can't be checked, and is kept for later: {problem}"))
