"""Measures the house bots through the arena, and prints the tables of docs/house-bots.md."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from math import ceil, comb, sqrt
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

import click
from tabulate import tabulate

from arena.api import League, load_tournament
from arena.workers.cores import available_cores

STEPS = ("random_bot", "honest", "threshold", "bluffer", "reader")
HOUSE = ("raw", *STEPS, "champion")
HOLDOUT = Path(__file__).parent / "holdout"
GAMES_A_LEG = 100
T_95 = 2.02  # Student's t for the 40 legs of a full measurement


@dataclass(frozen=True)
class Bench:
    folder: Path
    games: int
    jobs: int
    seed: str

    def play(self, name: str, bots: dict[str, str], seats: int, matches: int = 1, ones: str = "never") -> League:
        """Play whole legs, enough for `self.games` games in that many matches."""
        block = GAMES_A_LEG * seats
        tournament = {
            "bots": [{"name": bot, "path": path} for bot, path in bots.items()],
            "seats": seats,
            "games": ceil(self.games / matches / block) * block,
            "rules": {"ones": ones},
            "seed": self.seed,
        }
        file = self.folder / f"{name}.yaml"
        file.write_text(json.dumps(tournament))
        league = load_tournament(file)
        faulty = [bot.name for bot in league.run(jobs=self.jobs, progress=True).bots if bot.faults]
        if faulty:
            raise click.ClickException(f"{' and '.join(faulty)} faulted in {name}, so its figures would mislead")
        return league

    def champion_ms(self, name: str) -> str:
        command = [sys.executable, "-m", "arena", "stats", str(self.folder / f"{name}.yaml"), "champion"]
        stats = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        found = re.search(r"CPU per move: ([\d.]+) ms", stats)
        return f"{float(found[1]):.2f}" if found else "not measured"


def house(names: Iterable[str]) -> dict[str, str]:
    return {name: f"house:{name}" for name in names}


def leg_win_rates(league: League, bot: str) -> list[float]:
    legs = defaultdict(list)
    for game in league.games():
        if bot in game.bots:
            won = game.places[game.bots.index(bot)] == 1
            legs[frozenset(game.bots), game.deal // GAMES_A_LEG, game.leg].append(won)
    return [mean(wins) for wins in legs.values()]


def percent(rates: Sequence[float]) -> str:
    """The mean and its 95% interval. The unit is the leg, as the games of a bot that learns are not independent."""
    return f"{100 * mean(rates):.1f}% ± {100 * T_95 * stdev(rates) / sqrt(len(rates)):.1f}"


def show(rows: Iterable[Sequence[object]], *headers: str) -> None:
    click.echo(tabulate(rows, headers, "github", disable_numparse=True) + "\n")


def champion_row(bench: Bench, name: str, rivals: dict[str, str]) -> tuple[str, int, str, str]:
    league = bench.play(name, house(["champion"]) | rivals, seats=1 + len(rivals))
    rates = leg_win_rates(league, "champion")
    return name, GAMES_A_LEG * len(rates), percent(rates), bench.champion_ms(name)


def steps(bench: Bench) -> None:
    """Each simple bot against the one below it."""
    rows = []
    for lower, upper in pairwise(STEPS):
        rates = leg_win_rates(bench.play(f"{upper} and {lower}", house([lower, upper]), seats=2), upper)
        rows.append((upper, lower, GAMES_A_LEG * len(rates), percent(rates)))
    show(rows, "bot", "against", "games", "wins")


def champion(bench: Bench) -> None:
    """The champion against each other house bot, and against tables of the yardstick."""
    rows = [champion_row(bench, rival, house([rival])) for rival in HOUSE[:-1]]
    for copies in (3, 5):
        rivals = {f"threshold{number}": "house:threshold" for number in range(copies)}
        rows.append(champion_row(bench, f"{copies} of threshold", rivals))
    show(rows, "against", "games", "champion wins", "ms a move")


def leagues(bench: Bench) -> None:
    """Every table that the house bots can make."""
    rows = []
    for seats, ones in product((2, 4, 6), ("never", "halve")):
        name = f"{seats} seats, {ones}"
        league = bench.play(name, house(HOUSE), seats, matches=comb(len(HOUSE) - 1, seats - 1), ones=ones)
        standings = {bot.name: bot for bot in league.standings().bots}
        elos = [f"{standings[bot].elo:.0f} ± {standings[bot].high - standings[bot].elo:.0f}" for bot in HOUSE]
        rows.append((name, standings["champion"].games, *elos, bench.champion_ms(name)))
    show(rows, "league", "games each", *HOUSE, "ms a move")


def holdout(bench: Bench) -> None:
    """The champion against bots that it was never trained or tuned on."""
    bots = sorted(HOLDOUT.glob("[!_]*.py"))
    rows = [champion_row(bench, bot.stem, {bot.stem: str(bot)}) for bot in bots]
    rates = [
        rate for bot in bots for rate in leg_win_rates(load_tournament(bench.folder / f"{bot.stem}.yaml"), "champion")
    ]
    show(
        [*rows, ("all", GAMES_A_LEG * len(rates), percent(rates), "")], "against", "games", "champion wins", "ms a move"
    )


PARTS: dict[str, Callable[[Bench], None]] = {part.__name__: part for part in (steps, champion, leagues, holdout)}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--games", type=click.IntRange(1), default=4000, help="For each figure, rounded up to whole legs.")
@click.option("--jobs", type=click.IntRange(1), default=available_cores())
@click.option("--seed", default="ladder")
def main(parts: tuple[str, ...], games: int, jobs: int, seed: str) -> None:
    with TemporaryDirectory() as folder:
        for part in parts or PARTS:
            PARTS[part](Bench(Path(folder), games, jobs, seed))


if __name__ == "__main__":
    main()
