"""Gathers what a league's grades are worked out from: a final, or the league as it stands."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.config.marking import Scheme
from arena.contests.final.games import parts_of_final
from arena.contests.final.terms import deadline_for, require_same_terms
from arena.contests.league.standings import compute_standings
from arena.contests.remedies import AddWorkToFinal, FinishTheFinal, PlayAnotherFinal
from arena.course.marks.class_roll import Row, baselines_in, graded_rows
from arena.course.marks.grades import Grade, Grader, Marking
from arena.course.marks.results import final_results, league_results
from arena.course.remedies import GradeTheLeague, UpdateStandings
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
    ledger: Ledger

    def refusal_of(self, grade: Grade) -> str | None:
        return self.refusals.get(grade.not_entered.hand_in.id) if grade.not_entered else None

    def with_question(self, question: Notice) -> "Grades":
        """Hold back everybody's mark."""
        return replace(self, rows=[replace(grade, questions=[*grade.questions, question]) for grade in self.rows])


def compute_grades(
    league: OpenLeague,
    store: Store,
    schedule: Schedule,
    beat: Sequence[str],
    *,
    current: bool = False,
    final: int | None = None,
    under_its_own_baselines: bool = False,
) -> Grades:
    """Grade a final, by default the latest, or else the league as it is, where only what plays now has results.

    `under_its_own_baselines` leaves out any that the marking scheme has gained since that final.
    """
    ledger = league.ledger()
    finals = store.finals()
    finished = [earlier for earlier in finals if earlier.result]
    if current or not (final or finished):
        grades = _of_the_league(league, ledger, store, schedule, beat)
    else:
        parts = parts_of_final(store, final or finished[-1].number)
        if not final:
            require_same_terms(parts[0], league.tournament)
        baselines = _baselines_of(league, store, parts[0], beat, is_lenient=under_its_own_baselines)
        grades = _of_a_final(league, ledger, parts, baselines)
    if finals and not finals[-1].result:
        grades.notes.append(Notice("A final is unfinished, and doesn't count yet.", (FinishTheFinal(),)))
    for grade in grades.rows:
        attempt = grade.not_entered
        if attempt and attempt.check:
            grades.refusals[attempt.hand_in.id] = report_of(league.register, attempt.check).in_words()
    return grades


def _baselines_of(
    league: OpenLeague, store: Store, final: Final, beat: Sequence[str], *, is_lenient: bool
) -> dict[str, float | None]:
    """Give the baselines against which a final gave verdicts, with their points."""
    bots = [bot.name for bot in final.schedule.bots]
    settled = [bots[position] for position in final.baselines]
    try:
        asked = baselines_in(bots, league.tournament, beat, store.labels)
    except ArenaError:
        if not is_lenient:
            raise
        asked = {}
    others = [name for name in asked if name not in settled]
    if others and not is_lenient:
        message = f"final {final.number} gave no verdicts against {listing(others)}."
        raise ArenaError(message, GradeTheLeague(), PlayAnotherFinal())
    with_points = {name: points for name, points in asked.items() if name in settled}
    return with_points | {name: None for name in settled if name not in asked}


def _of_a_final(league: OpenLeague, ledger: Ledger, parts: list[Final], baselines: dict[str, float | None]) -> Grades:
    final = parts[0]
    terms = league.terms._replace(deadline=deadline_for(final, league.tournament))
    marking = Marking(terms, league.tournament.marks, baselines, *final_results(parts, list(baselines)))
    grader = Grader(ledger, marking)
    rows = [grader.grade(row) for row in graded_rows(ledger, terms, ledger.listed_bots, baselines)]

    began = to_the_minute(final.time)
    notes = [Notice(f"These are the grades of final {final.number}, of {began} UTC.", (GradeTheLeague(),))]
    if not final.schedule.conditions.sandboxed:
        notes.append(Notice("It was played without the sandbox: nothing kept the bots from cheating."))
    later = sorted({grade.bot for grade in rows if grade.has_newer_work and not grade.questions})
    if later:
        notes.append(Notice(f"The latest work of {listing(later)} has not played in it.", (AddWorkToFinal(later[0]),)))
    unplayed = sorted({grade.bot for grade in rows if grade.timely_to_play and not grade.questions})
    if unplayed:
        sentence = f"Only a late version of {listing(unplayed)} has played in it, and a timely one may earn more."
        notes.append(Notice(sentence, (FinishTheFinal(),)))
    return Grades(final.schedule.name, final, True, marking.scheme, list(baselines), rows, notes, {}, ledger)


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
    late = sorted({grade.bot for grade in rows if grade.late and grade.work and grade.work.timely})
    if late:
        notes.append(
            Notice(f"A final would also play the last timely version of {listing(late)}, which may earn more.")
        )
    return Grades(
        schedule.name, None, standings.finished, league.tournament.marks, list(baselines), rows, notes, {}, ledger
    )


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
