"""A row for everyone in the class, whether or not they have a bot in the league."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from arena.config.marking import Scheme
from arena.config.tournament import Tournament
from arena.contests.league.standings import compute_standings
from arena.course.marks.class_roll import baselines_in, graded_rows
from arena.course.marks.marks import Mark, work_out_mark
from arena.course.marks.results import Result, final_results, league_results
from arena.course.marks.verdicts import Beats
from arena.course.people.listing import warnings
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.register import uploads
from arena.register.lineup import roll_call
from arena.register.records import Entry, Person
from arena.register.register import Register
from arena.report.standings import caveats
from arena.schedule.schedule import Schedule
from arena.store.finals import Final
from arena.store.reader import Store
from arena.text import for_a_shell, listing, to_the_minute

Status = Literal["rated", "unrated", "refused", "missing"]


@dataclass(frozen=True)
class Grade:
    person: Person | None  # None for a bot that the tournament file lists
    bot: str
    status: Status
    result: Result | None
    days_late: int
    refusal: str | None  # why the last thing that they handed in wasn't entered
    beats: dict[str, Beats]
    mark: Mark | None  # None without a scheme, and for work that is unrated

    @property
    def name(self) -> str:
        return self.person.name if self.person else self.bot

    @property
    def id(self) -> str | None:
        return self.person.shown_id if self.person else None

    @property
    def late(self) -> bool:
        return self.days_late > 0


@dataclass(frozen=True)
class Grades:
    league: str
    final: Final | None  # None if they are of the league as it stands
    is_finished: bool
    scheme: Scheme | None
    baselines: list[str]
    rows: list[Grade]
    notes: list[str]


def compute_grades(
    league: Tournament,
    register: Register,
    store: Store,
    schedule: Schedule,
    beat: Sequence[str],
    *,
    current: bool = False,
) -> Grades:
    """Those of the latest final, if there is one. Otherwise nobody is given the results of any work but that which they
    have in the league now."""
    hashes: dict[str, str] = {}  # of the bots in the league now, by `name_key`
    with roll_call(register, league, lambda bot: hashes.update({name_key(bot.name): bot.identity.hash})):
        entries = register.entries()
    finals = store.finals()
    played = [] if current else [each for each in finals if each.result]
    parts = [each for each in played if each.number == played[-1].number]
    schedule = parts[0].schedule if parts else schedule
    baselines = (
        _baselines_of_final(parts[0], league, beat, store)
        if parts
        else baselines_in(schedule, league, beat, store.labels)
    )
    in_final = {name_key(part.schedule.bots[bot].name) for part in parts for bot in part.graded}
    roll = list(graded_rows(register, entries, {*hashes, *in_final}, list(baselines)))

    def has_played(entry: Entry, played: dict[str, Result]) -> bool:
        result = played.get(name_key(entry.key or ""))
        return result is not None and result.bot.hash == hashes.get(name_key(entry.name))

    if parts:
        results, is_finished = final_results(parts, list(baselines)), True
        later = {entry.name for entry, _ in roll if name_key(entry.name) in hashes and not has_played(entry, results)}
        notes = _notes_on_final(parts[0], sorted(later), league)
    else:
        standings = compute_standings(store, schedule)
        now_in = {(name_key(entry.key or ""), hashes.get(name_key(entry.name))) for entry in entries}
        graded = {name_key(entry.key or "") for entry, _ in roll}
        unchanged = [n for n, bot in enumerate(schedule.bots) if (name_key(bot.key), bot.hash) in now_in]
        field = [n for n in unchanged if name_key(schedule.bots[n].key) in graded]
        everyone = league_results(store, schedule, standings, field, list(baselines))
        results = {name_key(schedule.bots[n].key): everyone[name_key(schedule.bots[n].key)] for n in field}
        notes, is_finished = list(caveats(standings)), standings.finished
        changed = {bot.name for n, bot in enumerate(schedule.bots) if n not in unchanged}
        changed |= {each.name for each in entries if name_key(each.name) in hashes and not has_played(each, everyone)}
        if changed:
            run = league.paths.command("run")
            notes.append(f"Since the last run, this has changed: {listing(sorted(changed))}. Run first: {run}")
    if finals and not finals[-1].result:
        notes.append(f"A final is unfinished, and doesn't count yet. Go on with it: {league.paths.command('final')}")

    grader = _Grader(league, register, baselines, set(hashes))
    rows = [grader.grade(entry, person, results.get(name_key(entry.key or ""))) for entry, person in roll]
    notes += warnings(register, league)
    return Grades(schedule.name, parts[0] if parts else None, is_finished, league.marks, list(baselines), rows, notes)


class _Grader:
    def __init__(
        self, league: Tournament, register: Register, baselines: dict[str, float | None], playing: set[str]
    ) -> None:
        self._league, self._register, self._baselines, self._playing = league, register, baselines, playing
        self._in_the_queue = {upload.entry for upload in uploads.queue(register) if not upload.overtaken}

    def grade(self, entry: Entry, person: Person | None, result: Result | None) -> Grade:
        last = self._register.last_upload(entry)
        refusal = last.in_words() if last and last.verdict in ("refused", "unchecked") else None
        status: Status
        if result or (name_key(entry.name) in self._playing and entry.role != "house"):
            status = "rated" if result and result.row.rated else "unrated"
            version = entry.version_with(result.bot.hash) if result else entry.playing
            arrival = version.arrival if version else None
        else:
            is_open = entry.id in self._in_the_queue or bool(last and last.is_open and not last.overtaken)
            status = "unrated" if is_open else "refused" if last and last.verdict == "refused" else "missing"
            arrival = last.arrival if last and status != "missing" else None
        unplayed = Beats(verdict="undecided" if status == "unrated" else "no")
        beats = result.beats if result else dict.fromkeys(self._baselines, unplayed)
        days = arrival.days_late(entry.deadline, self._league.deadline) if arrival else 0
        scheme = self._league.marks
        mark = work_out_mark(scheme, self._baselines, beats, result, days) if scheme and status != "unrated" else None
        return Grade(person, entry.name, status, result, days, refusal, beats, mark)


def _baselines_of_final(final: Final, league: Tournament, beat: Sequence[str], store: Store) -> dict[str, float | None]:
    settled = [final.schedule.bots[each].name for each in final.baselines]
    asked = baselines_in(final.schedule, league, beat, store.labels)
    if others := [name for name in asked if name not in settled]:
        raise ArenaError(
            f"final {final.number} gave no verdicts against {listing(others)}; add --current to grade the league as it "
            f"is, or play another: {league.paths.command('final')} --new"
        )
    return asked | {name: None for name in settled if name not in asked}


def _notes_on_final(final: Final, came_later: list[str], league: Tournament) -> list[str]:
    began = to_the_minute(final.time)
    notes = [
        f"These are the grades of final {final.number}, of {began} UTC. `grades --current` shows the league as it is."
    ]
    if not final.schedule.conditions.sandboxed:
        notes.append("It was played with --no-sandbox: nothing kept the bots from cheating.")
    if came_later:
        add = f"{league.paths.command('final')} --only {for_a_shell(came_later[0])}"
        notes.append(f"The latest work of {listing(came_later)} has not played in it. To grade that instead: {add}")
    return notes
