"""Who gets a grade, and whom they are measured against."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from arena.config.tournament import Tournament
from arena.config.yaml_file import suggestion
from arena.errors import ArenaError
from arena.intake.bots import HOUSE, house_bots_and_starter, name_key
from arena.register.ledger.facts import ListedBot
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.register.ledger.work import Terms
from arena.store.labels import Labels


class Row(NamedTuple):
    """Somebody who gets a grade."""

    bot: str
    person: Person | None  # None for a bot that the tournament file lists, which stands for its author
    listed: ListedBot | None  # if the tournament file lists their bot
    is_ranked: bool = True  # A bot of no person takes no place in a class.


def baselines_in(
    bots: Collection[str], tournament: Tournament, beat: Sequence[str], labels: Labels
) -> dict[str, float | None]:
    """Give the baselines of `marks` with their points, and then those of `beat`, by their names among the bots."""
    by_key = {name_key(bot): bot for bot in bots}

    def found(name: str, where: str) -> str:
        bare = name.removeprefix(HOUSE).strip()
        for spelling in name, bare, labels.name_today(name):
            if name_key(spelling) in by_key:
                return by_key[name_key(spelling)]
        fix = suggestion(name, bots)
        if bare.lower() in house_bots_and_starter():
            fix = f"add {HOUSE}{bare.lower()} to bots, and play again"
        raise ArenaError(f"{where}the league, as it was played, has no bot named '{name}'; {fix}")

    baselines: dict[str, float | None] = {}
    in_the_file = f"{tournament.paths.file}, marks: "
    for name, points in tournament.marks.beat.items() if tournament.marks else ():
        bot = found(name, in_the_file)
        if bot in baselines:
            raise ArenaError(f"{in_the_file}{bot} is under beat twice; remove one of them")
        baselines[bot] = points
    for name in beat:
        baselines.setdefault(found(name, ""), None)
    return baselines


def graded_rows(ledger: Ledger, terms: Terms, listed: Sequence[ListedBot], baselines: Collection[str]) -> list[Row]:
    """List the class, and then whoever else has a bot or a token. With no class, the listed bots get grades too."""
    listed_by_name = {name_key(bot.name): bot for bot in listed}
    everyone = ledger.people()
    has_a_class = not all(person.is_nameless for person in everyone)
    students = []
    others = []
    for person in everyone:
        entry = person.entry
        row = Row(entry.name, person, listed_by_name.get(name_key(entry.name)))
        if person.is_dropped or person.is_unconfirmed:
            continue
        if not person.is_nameless:
            students.append(row)
        elif person.holds_a_token or row.listed or ledger.work(entry, terms).playing:
            others.append(row._replace(is_ranked=not (has_a_class and entry.is_nobodys)))
    if not has_a_class:
        taken = {row.listed for row in others}
        others += [Row(bot.name, None, bot) for bot in listed if bot not in taken]
    others = [row for row in others if row.bot not in baselines and not (row.listed and row.listed.is_house)]
    return students + sorted(others, key=lambda row: row.bot)
