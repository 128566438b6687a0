"""Gathers what a league's grades are worked out from: a final, or the league as it stands."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.config.marking import Scheme
from arena.contests.league.standings import compute_standings
from arena.contests.remedies import AddWorkToFinal, PlayAnotherFinal
from arena.course.marks.class_roll import Row, baselines_in, graded_rows
from arena.course.marks.grades import Grade, Grader, Marking
from arena.course.marks.results import final_results, league_results
from arena.course.remedies import FinishTheFinal, GradeTheLeague, UpdateStandings
from arena.errors import ArenaError
from arena.events import Notice
from arena.intake.bots import name_key
from arena.intake.listed import listed_bots
from arena.league import OpenLeague
from arena.league.lineup import as_listed, as_they_have_played, with_keys
from arena.register.attachments import report_of
from arena.register.ledger.facts import ListedBot
from arena.register.ledger.ledger import Ledger
from arena.report.standings import caveats
from arena.schedule.schedule import Schedule
from arena.store.finals import Final
from arena.store.reader import Store
from arena.text import listing, to_the_minute


@dataclass(frozen=True)
class Grades:
    league: str
    final: Final | None  # None if they are of the league as it stands
    is_finished: bool
    scheme: Scheme | None
    baselines: list[str]
    rows: list[Grade]
    notes: list[Notice]
    refusals: dict[int, str]  # why a hand-in wasn't entered, by its id

    def refusal_of(self, grade: Grade) -> str | None:
        return self.refusals.get(grade.not_entered.hand_in.id) if grade.not_entered else None

    def with_question(self, question: Notice) -> "Grades":
        """Hold back everybody's mark."""
        return replace(self, rows=[replace(grade, questions=[*grade.questions, question]) for grade in self.rows])


def compute_grades(
    league: OpenLeague, store: Store, schedule: Schedule, beat: Sequence[str], *, current: bool
) -> Grades:
    """Grade the latest final, if there is one. Otherwise nobody gets the results of any work but what plays now."""
    ledger = league.ledger()
    finals = store.finals()
    finished = [] if current else [final for final in finals if final.result]
    parts = [final for final in finished if final.number == finished[-1].number]
    if parts:
        grades = _of_a_final(league, ledger, store, parts, beat)
    else:
        grades = _of_the_league(league, ledger, store, schedule, beat)
    if finals and not finals[-1].result:
        grades.notes.append(Notice("A final is unfinished, and doesn't count yet.", (FinishTheFinal(),)))
    for grade in grades.rows:
        attempt = grade.not_entered
        if attempt and attempt.check:
            grades.refusals[attempt.hand_in.id] = report_of(league.register, attempt.check).in_words()
    return grades


def _of_a_final(league: OpenLeague, ledger: Ledger, store: Store, parts: list[Final], beat: Sequence[str]) -> Grades:
    final = parts[0]
    bots = [bot.name for bot in final.schedule.bots]
    settled = [bots[position] for position in final.baselines]
    asked = baselines_in(bots, league.tournament, beat, store.labels)
    others = [name for name in asked if name not in settled]
    if others:
        message = f"final {final.number} gave no verdicts against {listing(others)}."
        raise ArenaError(message, GradeTheLeague(), PlayAnotherFinal())
    baselines = asked | {name: None for name in settled if name not in asked}
    marking = Marking(league.terms, league.tournament.marks, baselines, final_results(parts, list(baselines)))
    grader = Grader(ledger, marking)
    rows = [grader.grade(row) for row in graded_rows(ledger, league.terms, ledger.listed_bots, baselines)]

    began = to_the_minute(final.time)
    notes = [Notice(f"These are the grades of final {final.number}, of {began} UTC.", (GradeTheLeague(),))]
    if not final.schedule.conditions.sandboxed:
        notes.append(Notice("It was played without the sandbox: nothing kept the bots from cheating."))
    later = sorted({grade.bot for grade in rows if grade.has_newer_work and not grade.questions})
    if later:
        notes.append(Notice(f"The latest work of {listing(later)} has not played in it.", (AddWorkToFinal(later[0]),)))
    return Grades(final.schedule.name, final, True, marking.scheme, list(baselines), rows, notes, {})


def _of_the_league(league: OpenLeague, ledger: Ledger, store: Store, schedule: Schedule, beat: Sequence[str]) -> Grades:
    baselines = baselines_in([bot.name for bot in schedule.bots], league.tournament, beat, store.labels)
    listed, hashes_now = listed_now(league, ledger, schedule)
    names = {name_key(bot.key): bot.name for bot in listed}
    for entry in ledger.entries():
        playing = ledger.work(entry, league.terms).playing
        if playing:
            key = name_key(entry.key or entry.name)
            hashes_now[key] = playing.hash or ""
            names[key] = entry.name
    played = {name_key(bot.key): bot.hash for bot in schedule.bots}
    unchanged = {key: position for position, key in enumerate(played) if hashes_now.get(key) == played[key]}

    roll = graded_rows(ledger, league.terms, listed, baselines)
    graded = {unchanged[key]: row for row in roll if (key := _key_of(row)) in unchanged}
    field = [position for position, row in graded.items() if row.is_ranked]
    standings = compute_standings(store, schedule)
    results = league_results(store, schedule, standings, field, list(graded), list(baselines))
    grader = Grader(ledger, Marking(league.terms, league.tournament.marks, baselines, results))
    rows = [grader.grade(row) for row in roll]

    notes = [Notice(caveat) for caveat in caveats(standings)]
    names = {name_key(bot.key): bot.name for bot in schedule.bots} | names
    changed = sorted(name for key, name in names.items() if key not in unchanged)
    if changed:
        notes.append(Notice(f"Since the last run, this has changed: {listing(changed)}.", (UpdateStandings(),)))
    return Grades(schedule.name, None, standings.finished, league.tournament.marks, list(baselines), rows, notes, {})


def listed_now(league: OpenLeague, ledger: Ledger, schedule: Schedule) -> tuple[Sequence[ListedBot], dict[str, str]]:
    """Give the listed bots, and their hashes by key. If one's file can't be read, they count as they last played."""
    with contextlib.suppress(ArenaError):
        bots = with_keys(ledger, list(listed_bots(league.tournament)))
        hashes = {name_key(bot.identity.key): bot.identity.hash for bot in as_they_have_played(league, bots)}
        return as_listed(bots), hashes
    keys = {name_key(bot.key) for bot in ledger.listed_bots}
    return ledger.listed_bots, {name_key(bot.key): bot.hash for bot in schedule.bots if name_key(bot.key) in keys}


def _key_of(row: Row) -> str:
    if row.listed:
        return "" if row.listed.is_house else name_key(row.listed.key)
    return name_key(row.person.entry.key or "") if row.person else ""
