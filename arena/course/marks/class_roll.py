"""Who gets a grade, and whom they are measured against."""

from collections.abc import Iterator, Sequence

from arena.config.tournament import Tournament
from arena.config.yaml_file import suggestion
from arena.course.people.listing import in_class_order
from arena.errors import ArenaError
from arena.intake.bots import HOUSE, house_bots_and_starter, name_key
from arena.register import tokens
from arena.register.records import Entry, Person
from arena.register.register import Register
from arena.schedule.schedule import Schedule
from arena.store.labels import Labels


def baselines_in(
    schedule: Schedule, league: Tournament, beat: Sequence[str], labels: Labels
) -> dict[str, float | None]:
    """Those of `marks` with their points, and then those of `--beat`, by their names in the schedule."""

    def found(name: str, where: str) -> str:
        bare = name.removeprefix(HOUSE).strip()
        if bot := schedule.find_bot(name) or schedule.find_bot(bare) or schedule.find_bot(labels.name_today(name)):
            return bot.name
        fix = suggestion(name, [bot.name for bot in schedule.bots])
        if bare.lower() in house_bots_and_starter():
            fix = f"add {HOUSE}{bare.lower()} to bots, and play again"
        raise ArenaError(f"{where}: the league, as it was played, has no bot named '{name}'; {fix}")

    baselines: dict[str, float | None] = {}
    for name, points in league.marks.beat.items() if league.marks else ():
        if (bot := found(name, f"{league.paths.file}, marks")) in baselines:
            raise ArenaError(f"{league.paths.file}, marks: {bot} is under beat twice; remove one of them")
        baselines[bot] = points
    for name in beat:
        baselines.setdefault(found(name, "--beat"), None)
    return baselines


def graded_rows(
    register: Register, entries: list[Entry], in_league: set[str], baselines: list[str]
) -> Iterator[tuple[Entry, Person | None]]:
    """The class, and then whoever else has a bot or a token. With no class, the listed bots stand for their authors."""
    everyone, holders = in_class_order(entries), tokens.holders(register)
    yield from ((entry, person) for entry, person in everyone if not (person.dropped or person.is_nameless))
    others: list[tuple[Entry, Person | None]] = [
        (entry, person)
        for entry, person in everyone
        if person.is_nameless and not person.dropped and (person.id in holders or name_key(entry.name) in in_league)
    ]
    if all(person.is_nameless for _, person in everyone):
        others += [(entry, None) for entry in entries if entry.role == "listed" and not entry.people]
    graded = (each for each in others if each[0].role != "house" and each[0].name not in baselines)
    yield from sorted(graded, key=lambda each: each[0].name)
