"""Does the job of a try: finds its code and its rivals, and has it played."""

import dataclasses
from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from arena.course.trying import PREVIOUS, draft_bot, load_rival
from arena.errors import NotABot
from arena.jobs.kept_tries import Try, tries_of
from arena.jobs.tasks import PlayTry
from arena.lab.tries.play import Checked, Plan, play_more, play_try
from arena.lab.tries.result import TryResult
from arena.league import OpenLeague
from arena.register.storage.jobs import Job


def do_try(league: OpenLeague, job: Job, cores: int, on_built: Callable[[], object]) -> TryResult:
    """Play a new try, or more games of an earlier one."""
    assert job.person
    task = Try(job).task
    person = league.ledger().owners_of(job.person)[0]
    earlier = {kept.job.address: kept for kept in tries_of(league.register, person) if kept.job.id < job.id}
    rival = None if task.against == PREVIOUS else load_rival(league, job.person, task.against)
    open_tries = sum(bool(other.address) for other in league.register.jobs.open())
    is_hurried = open_tries > cores
    if task.adds_to:
        return _add_games(league, task, earlier, Plan(rival, None, is_hurried), on_built)

    bot = draft_bot(league.register.jobs.files_of(job))
    last = next((kept for kept in reversed(earlier.values()) if kept.can_be_played), None)
    before = _bot_of(league, last)
    if not rival and not before:
        raise NotABot("None of your earlier tries has played a game, so there is none to play against")
    if rival and before and before.bot.identity.hash == bot.identity.hash:
        before = None  # Nothing has changed, so the rival gets all the time.
    result = play_try(bot, Plan(rival, before, is_hurried), league.tournament, on_built)
    if last and result.change:
        result.before = last.job.address
    return result


def _add_games(
    league: OpenLeague, task: PlayTry, earlier: dict[str, Try], plan: Plan, on_built: Callable[[], object]
) -> TryResult:
    """Play more games of a try, and store them in its own result. What is returned says only how that went."""
    kept = earlier.get(task.adds_to)
    so_far = kept.result if kept else None
    if not kept or not so_far or not so_far.can_play_more:
        return TryResult("No more games can be added to that try.", status=409)
    bot = draft_bot(league.register.jobs.files_of(kept.job))
    plan = plan._replace(before=_bot_of(league, earlier.get(so_far.before)))
    result = play_more(bot, plan, league.tournament, so_far, on_built)
    if result.status != 200:
        return result
    with league.register.transaction():
        latest = league.register.jobs.get(kept.job.id)
        if latest and Try(latest).result:  # Otherwise it has been forgotten meanwhile.
            league.register.jobs.update(replace(latest, outcome=msgspec.Raw(msgspec.json.encode(result))))
    return TryResult("More games were played.")


def _bot_of(league: OpenLeague, kept: Try | None) -> Checked | None:
    """Make a rival of a try's code, unless that is no longer kept."""
    result = kept.result if kept else None
    if not kept or not result:
        return None
    bot = draft_bot(league.register.jobs.files_of(kept.job))
    return Checked(dataclasses.replace(bot, name=f"try {kept.task.number}"), result.seconds_a_move)
