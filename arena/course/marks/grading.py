"""Gathers what a league's grades are worked out from: a final, or the league as it stands."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.config.marking import Scheme
from arena.contests.final.games import parts_of_final
from arena.contests.final.terms import deadline_for, require_same_terms
from arena.contests.league.standings import Standings, compute_standings
from arena.contests.remedies import AddWorkToFinal, FinishTheFinal, PlayAnotherFinal
from arena.course.marks.class_roll import Row, baselines_in, graded_rows
from arena.course.marks.grades import Grade, Grader, Marking
from arena.course.marks.memory import Memory
from arena.course.marks.results import Result, final_results, league_results
from arena.course.people.claims import notes_on_claims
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
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.work import Terms
from arena.report.standings import caveats_as_notices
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

    @property
    def source_in_words(self) -> str:
        return f"final {self.final.number}" if self.final else "the league as it stands"

    def refusal_of(self, grade: Grade) -> str | None:
        return self.refusals.get(grade.not_entered.hand_in.id) if grade.not_entered else None

    def open_questions(self) -> dict[Notice, list[Grade]]:
        """Give each question once, with the grades that it holds back. The teacher's own mark waits for none."""
        questions: dict[Notice, list[Grade]] = {}
        for grade in self.rows:
            if not grade.override:
                for question in grade.questions:
                    questions.setdefault(question, []).append(grade)
        return questions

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
    only: Person | None = None,
    memory: Memory | None = None,
) -> Grades:
    """Grade a final, by default the latest, or else the league as it is, where only what plays now has results.

    `under_its_own_baselines` leaves out any that the marking scheme has gained since that final. With `only`, there is
    no row but that person's. Whoever asks often gives a `memory`.
    """
    memory = memory or Memory()
    ledger = league.ledger()
    finals = store.finals()
    finished = [earlier for earlier in finals if earlier.result]
    if current or not (final or finished):
        grades = _of_the_league(league, ledger, store, schedule, beat, only, memory)
    else:
        parts = parts_of_final(store, final or finished[-1].number)
        if not final:
            require_same_terms(parts[0], league.tournament)
        baselines = _baselines_of(league, store, parts[0], beat, is_lenient=under_its_own_baselines)
        grades = _of_a_final(league, ledger, parts, baselines, only, memory)
    if finals and not finals[-1].result:
        grades.notes.append(Notice("A final is unfinished, and doesn't count yet.", (FinishTheFinal(),)))
    grades.notes.extend(notes_on_claims(ledger, league.terms))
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


def _of_a_final(
    league: OpenLeague,
    ledger: Ledger,
    parts: list[Final],
    baselines: dict[str, float | None],
    only: Person | None,
    memory: Memory,
) -> Grades:
    final = parts[0]
    terms = league.terms._replace(deadline=deadline_for(final, league.tournament))
    confirmed = _keys_of_confirmed_claims(ledger, terms, final)
    results = memory.recall((parts, baselines, confirmed), lambda: final_results(parts, list(baselines), confirmed))
    marking = Marking(terms, league.tournament.marks, baselines, *results)
    grader = Grader(ledger, marking)
    roll = graded_rows(ledger, terms, ledger.listed_bots, baselines)
    rows = [grader.grade(row) for row in roll if _is_wanted(row, only)]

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


def _keys_of_confirmed_claims(ledger: Ledger, terms: Terms, final: Final) -> set[str]:
    """Find the claims' bots on which a student's mark rests, also those that were confirmed after the final."""
    played = {(name_key(bot.key), bot.hash) for bot in final.schedule.bots}

    def digest_played(entry: Entry) -> str | None:
        return next((fact.digest for fact in entry.numbered if (name_key(fact.key), fact.hash) in played), None)

    keys = set()
    for claim in ledger.everyone.values():
        digest = digest_played(claim.entry) if claim.came_by_link and claim.tie else None
        if digest is None:
            continue
        entry = ledger.owners_of(claim.id)[0].entry
        playing = ledger.work(entry, terms).playing
        if playing and (entry is claim.entry or (playing.digest == digest and digest_played(entry) != digest)):
            keys.add(name_key(claim.entry.key or ""))
    return keys


def _of_the_league(
    league: OpenLeague,
    ledger: Ledger,
    store: Store,
    schedule: Schedule,
    beat: Sequence[str],
    only: Person | None,
    memory: Memory,
) -> Grades:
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

    def rate() -> tuple[Standings, dict[str, Result]]:
        standings = compute_standings(store, schedule)
        return standings, league_results(store, schedule, standings, field, list(graded), list(baselines))

    standings, results = memory.recall((schedule, field, list(graded), baselines), rate)
    grader = Grader(ledger, Marking(league.terms, league.tournament.marks, baselines, results))
    rows = [grader.grade(row) for row in roll if _is_wanted(row, only)]

    notes = list(caveats_as_notices(standings))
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


def _is_wanted(row: Row, only: Person | None) -> bool:
    return only is None or (row.person is not None and row.person.id == only.id)


def _key_of(row: Row) -> str:
    if row.listed:
        return "" if row.listed.is_house else name_key(row.listed.key)
    return name_key(row.person.entry.key or "") if row.person else ""
