"""Measures the champion at other numbers of dice and under the rule options, for docs/internals/champion.md."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import click

from arena.cores import available_cores
from arena.game.rules import NAMED_RULES
from benchmarks.ladder import GAMES_A_LEG, SIMPLE, Bench, copies, house, percent, show

VETERAN = Path(__file__).parent / "adversaries" / "veteran.py"
RIVALS = (*SIMPLE, "balanced")
DETERMINISTIC = "honest", "raw", "threshold", "reader"
DICE = 1, 3, 5, 10, 20
# Each with its seats. Palifico needs three.
OPTIONS: dict[str, tuple[Mapping[str, object], int]] = {
    "opener: winner": ({"opener": "winner"}, 2),
    "opener: next": ({"opener": "next"}, 2),
    "ones: lowest": ({"ones": "lowest"}, 2),
    "ones: opening": ({"ones": "opening"}, 2),
    "stakes: difference": ({"stakes": "difference"}, 2),
    "calza": ({"calza": True}, 2),
    "palifico, three seats": ({"palifico": True}, 3),
    "foul: die": ({"foul": "die"}, 2),
    "perudo": (NAMED_RULES["perudo"]._asdict(), 2),
    "perudo, three seats": (NAMED_RULES["perudo"]._asdict(), 3),
    "spot_on: false": ({"spot_on": False}, 2),
}


def legs_ahead(bench: Bench, rival: str, rules: Mapping[str, object], seats: int = 2) -> list[float]:
    """For each leg, how often the champion finished ahead of a copy of the rival: at two seats, its win rate."""
    name = f"league {len(list(bench.folder.glob('*.yaml')))}"
    league = replace(bench, rules=rules).play(name, {**house(["champion"]), **copies(seats - 1, rival)}, seats)
    legs: dict[tuple[int, int], list[float]] = defaultdict(list)
    for game in league.games():
        others = list(game.places)
        own = others.pop(game.bots.index("champion"))
        legs[game.deal // GAMES_A_LEG, game.leg] += [(own < other) + (own == other) / 2 for other in others]
    return [mean(leg) for leg in legs.values()]


def _grid(bench: Bench, rows: Mapping[str, tuple[Mapping[str, object], int]]) -> None:
    """Each row is printed when it is done, since a grid takes long."""
    click.echo(f"| rules | {' | '.join(RIVALS)} |\n{'|---' * (1 + len(RIVALS))}|")
    for name, (rules, seats) in rows.items():
        cells = [percent(legs_ahead(bench, f"house:{rival}", rules, seats)) for rival in RIVALS]
        click.echo(f"| {name} | {' | '.join(cells)} |")
    click.echo()


def dice(bench: Bench) -> None:
    """The champion against each other house bot, by the number of dice."""
    _grid(bench, {f"dice: {count}": ({"dice": count}, 2) for count in DICE})


def options(bench: Bench) -> None:
    """The same under each option, with five dice."""
    _grid(bench, OPTIONS)


def crossed(bench: Bench) -> None:
    """The same under each option, with every other number of dice. It takes hours, so it runs only by name."""
    rows = {
        f"{name}, dice: {count}": ({**rules, "dice": count}, seats)
        for name, (rules, seats) in OPTIONS.items()
        for count in DICE
        if count != 5
    }
    _grid(bench, rows)


def veteran(bench: Bench) -> None:
    """The champion against rules of thumb for big hands."""
    rows = [(count, percent(legs_ahead(bench, str(VETERAN), {"dice": count}))) for count in (10, 20)]
    show(rows, "dice", "champion wins")


def worst_leg(bench: Bench) -> None:
    """Whether it ever fails to exploit a deterministic bot. At the default size, each plays 50 legs."""
    longer = replace(bench, games=bench.games * 5 // 2)
    legs = {rival: legs_ahead(longer, f"house:{rival}", {}) for rival in DETERMINISTIC}
    rows = [(rival, len(rates), percent(rates), round(GAMES_A_LEG * min(rates))) for rival, rates in legs.items()]
    show(rows, "against", "legs", "champion wins", "wins in its worst leg")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (dice, options, veteran, worst_leg, crossed)
}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--games", type=click.IntRange(1), default=2000, help="For each figure, rounded up to whole legs.")
@click.option("--jobs", type=click.IntRange(1), default=available_cores())
@click.option("--seed", default="variants")
def measure(parts: tuple[str, ...], games: int, jobs: int, seed: str) -> None:
    with TemporaryDirectory() as folder:
        for part in parts or [name for name in PARTS if name != "crossed"]:
            PARTS[part](Bench(Path(folder), games, jobs, seed))


def main() -> None:
    measure(standalone_mode=False)  # Otherwise it would exit, and other benchmarks may follow.


if __name__ == "__main__":
    measure()
