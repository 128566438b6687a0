"""A row for everyone in the class, whether or not they have a bot in the league."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from arena.config.tournament import Tournament
from arena.config.yaml_file import suggestion
from arena.entrants.bots import HOUSE, Bot, house_bots, load_bot, name_key
from arena.entrants.lineup import listed_bots
from arena.entrants.submitted import SubmittedBots
from arena.errors import ArenaError
from arena.league.standings import Standing, Standings, compute_standings, head_to_head
from arena.report.standings import caveats
from arena.schedule.schedule import Schedule
from arena.season.grading.verdicts import Beats, judge
from arena.season.import_record import Entrant, ImportRecord, read_record
from arena.season.importing.enrolment import enrol_class
from arena.season.reports import Reports
from arena.store.reader import Store
from arena.text import listing

Status = Literal["rated", "unrated", "refused", "missing"]


@dataclass(frozen=True)
class Grade:
    entrant: Entrant
    status: Status
    standing: Standing | None
    late: bool
    refusal: str | None  # why the last thing that they handed in wasn't entered
    beats: dict[str, Beats]


@dataclass(frozen=True)
class Grades:
    standings: Standings
    baselines: list[str]
    rows: list[Grade]
    notes: list[str]


def compute_grades(
    league: Tournament, store: Store, schedule: Schedule, beat: Sequence[str], invited: Sequence[str]
) -> Grades:
    """`invited` are the names that have a token."""
    standings, record = compute_standings(store, schedule), read_record(league.paths.results)
    baselines = list(dict.fromkeys(_baseline(name, schedule) for name in beat))
    listed = list(listed_bots(league))
    with SubmittedBots(league.paths.submitted) as folder:
        submitted = list(map(load_bot, folder.paths()))
    entered = {name_key(bot.name): bot.identity for bot in [*listed, *submitted]}
    by_name, pairs = {row.name: row for row in standings.bots}, head_to_head(store, schedule)
    place, reports = {bot.name: index for index, bot in enumerate(schedule.bots)}, Reports(league.paths.results)
    imported = [each.entered for each in record.entrants if each.entered]
    late = {(name_key(each.bot), each.hash) for each in [*imported, *record.submitted_late] if each.late}

    def grade(entrant: Entrant) -> Grade:
        name = entrant.entered.bot if entrant.entered and name_key(entrant.bot) not in entered else entrant.bot
        current, refusal = entered.get(name_key(name)), _last_refusal(entrant, reports)
        if current is None:
            status: Status = "unrated" if entrant.status == "unchecked" else "refused" if refusal else "missing"
            beats = {each: Beats(verdict="undecided" if status == "unrated" else "no") for each in baselines}
            return Grade(entrant, status, None, entrant.late, refusal, beats)
        played = schedule.find_bot(name)
        standing = by_name[played.name] if played else None
        beats = {
            each: judge(
                pairs.share(place[played.name], place[each]) if played and played.name != each else None, schedule
            )
            for each in baselines
        }
        is_late = (name_key(name), (played or current).hash) in late
        return Grade(entrant, "rated" if standing and standing.rated else "unrated", standing, is_late, refusal, beats)

    rows = list(map(grade, _entrants(record, listed, [*(bot.name for bot in submitted), *invited], baselines)))
    notes = list(caveats(standings))
    if changed := sorted({bot.name for bot in set(entered.values()) ^ set(schedule.bots)}):
        notes.append(
            f"Since the last run, this has changed: {listing(changed)}. Run first: {league.paths.command('run')}"
        )
    return Grades(standings, baselines, rows, notes)


def _baseline(name: str, schedule: Schedule) -> str:
    if bot := schedule.find_bot(name) or schedule.find_bot(name.removeprefix(HOUSE)):
        return bot.name
    fix = suggestion(name, [bot.name for bot in schedule.bots])
    raise ArenaError(f"--beat: the league, as it was last run, has no bot named '{name}'; {fix}")


def _entrants(record: ImportRecord, listed: list[Bot], others: list[str], baselines: list[str]) -> Iterator[Entrant]:
    """The class in its list's order, and then whoever else has handed in a bot or has a token."""
    house = {load_bot(HOUSE + name).identity.hash for name in house_bots()}
    not_entrants = [bot.name for bot in listed if bot.identity.hash in house]
    # The record is only read here, so the entrants that this adds to it are not kept.
    in_class = enrol_class(record.class_list, record, not_entrants, {name_key(each.bot) for each in record.entrants})
    yield from in_class
    yield from (each for each in record.entrants if not any(each is other for other in in_class))
    held = [*(each.bot for each in record.entrants), *(each.entered.bot for each in record.entrants if each.entered)]
    seen = set(map(name_key, [*held, *not_entrants, *baselines]))
    for name in sorted([*others, *(bot.name for bot in listed if not record.entrants)]):
        if name_key(name) not in seen:
            seen.add(name_key(name))
            yield Entrant(name=name, bot=name, status="invited", reason=None)


def _last_refusal(entrant: Entrant, reports: Reports) -> str | None:
    latest = next(iter(reports.of(entrant.bot)), None)
    if latest and latest.accepted:
        return None
    if latest and entrant.status == "invited":  # Otherwise an import has had its say, and that comes last in a season.
        return f"{latest.message}\n\n{latest.details}".strip()
    return entrant.reason
