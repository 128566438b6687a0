"""Says what a final would fix, what stands in its way, and which finals there have been. And starts one."""

from typing import NamedTuple

from arena.contests.final.terms import require_same_terms
from arena.course.questions import in_words
from arena.course.remedies import CheckWork
from arena.errors import ArenaError
from arena.events import Notice
from arena.intake.bots import name_key
from arena.jobs import queue
from arena.jobs.tasks import PlayFinal
from arena.league import OpenLeague
from arena.operations import playing
from arena.operations.long_work import imports, ordering
from arena.register.ledger.people import Entry
from arena.register.ledger.work import Work
from arena.store.finals import Final
from arena.store.reader import NotRunYet
from arena.text import listing, plural


class PastFinal(NamedTuple):
    number: int
    time: str
    bots: int
    games: int | None  # None while it is unfinished
    added: list[str]  # the bots whose later work has played against its field


class Outlook(NamedTuple):
    playing: list[Work]
    without_work: list[Entry]
    listed_bots: list[str]
    obstacles: list[Notice]
    finals: list[PastFinal]  # the latest first
    is_unfinished: bool  # The latest final, or work that was added to it, was stopped.
    later_work: list[Work]  # whose version has no result in the latest final


def outlook(league: OpenLeague) -> Outlook:
    """This reads no bot's files, so it is quick enough for a page."""
    ledger = league.ledger()
    works = [ledger.work(entry, league.terms) for entry in ledger.entries() if entry.members]
    listed = {name_key(bot.name) for bot in ledger.listed_bots}
    parts = _stored_parts(league)
    first_parts = {part.number: part for part in reversed(parts)}
    return Outlook(
        playing=[work for work in works if work.playing],
        without_work=[work.entry for work in works if not work.playing and name_key(work.entry.name) not in listed],
        listed_bots=[bot.name for bot in ledger.listed_bots],
        obstacles=_obstacles(league, works, next(iter(first_parts.values()), None)),
        finals=[_as_past(first_part, parts) for first_part in first_parts.values()],
        is_unfinished=bool(parts) and parts[-1].result is None,
        later_work=_later_work(works, parts),
    )


def start_final(league: OpenLeague, task: PlayFinal) -> list[Notice]:
    playing.require_finished_imports(league)
    return ordering.start(league, task)


def _stored_parts(league: OpenLeague) -> list[Final]:
    try:
        with league.results() as (store, _):
            return store.finals()
    except NotRunYet:
        return []


def _obstacles(league: OpenLeague, works: list[Work], latest: Final | None) -> list[Notice]:
    obstacles = []
    try:
        playing.require_finished_imports(league)
        if latest:
            require_same_terms(latest, league.tournament)
    except ArenaError as refusal:
        obstacles.append(Notice(str(refusal), refusal.remedies))
    deadline = league.tournament.deadline
    if deadline and not deadline.has_passed:
        obstacles.append(Notice(f"The deadline, {deadline.words}, hasn't passed, so more work may come."))
    extended = [work for work in works if _has_a_running_extension(work)]
    if extended:
        obstacles.append(
            Notice(f"An extension is still running for {listing([work.entry.name for work in extended])}.")
        )
    obstacles += imports.notes_on_credits(league.ledger())
    unchecked = len(queue.open_checks(league.register))
    if unchecked:
        sentence = f"Not checked yet: {plural(unchecked, 'hand-in')}. A final first tries to check what waits."
        obstacles.append(Notice(sentence, (CheckWork(),)))
    for work in works:
        obstacles += [in_words(work, question) for question in work.questions if question.kind != "unchecked"]
    return obstacles + league.notes_on_the_folder()


def _has_a_running_extension(work: Work) -> bool:
    deadline = work.allowance.deadline
    return work.allowance.is_extended and deadline is not None and not deadline.has_passed


def _as_past(first_part: Final, parts: list[Final]) -> PastFinal:
    later_parts = [part for part in parts if part.number == first_part.number and part is not first_part]
    added = [part.schedule.bots[part.graded[0]].name for part in later_parts if part.result]
    games = first_part.result.games if first_part.result else None
    return PastFinal(first_part.number, first_part.time, len(first_part.schedule.bots), games, sorted(set(added)))


def _later_work(works: list[Work], parts: list[Final]) -> list[Work]:
    finished = [part for part in parts if part.number == parts[-1].number and part.result]
    if not finished:
        return []
    bots = [part.schedule.bots[position] for part in finished for position in (*part.graded, *part.baselines)]
    played = {(name_key(bot.key), bot.hash) for bot in bots}
    return [
        work for work in works if work.playing and (name_key(work.entry.key or ""), work.playing.hash) not in played
    ]
