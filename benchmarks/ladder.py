"""Measures the house bots through the arena, and prints the tables of docs/internals/champion.md."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from math import ceil, comb, sqrt
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from typing import Any

import click
from scipy import stats
from tabulate import tabulate

from arena.api import League, load_tournament
from arena.cores import available_cores
from arena.game.rules import NAMED_RULES, Rules
from benchmarks import adversaries
from benchmarks.adversaries.calzas import least_share
from bots.champion.brain.base.book import Book
from bots.champion.brain.base.prospects import Position
from training.book.write import COVERED

STEPS = ("random_bot", "honest", "threshold", "bluffer", "reader")
SIMPLE = ("raw", *STEPS)
LEAGUE = (*SIMPLE, "champion")
HOLDOUT = Path(__file__).parent / "holdout"
GAMES_A_LEG = 100
PATIENT = {"move_ms": 20_000}
TIGHT = ("move_ms", 10), ("average_ms", 1), ("move_ms", 50), ("average_ms", 3)
FEIGNED_ROUNDS = 12  # by which the champion's stake is nearly full
COVERED_RULES: dict[str, Mapping[str, object]] = {
    "default": {},
    "perudo": NAMED_RULES["perudo"]._asdict(),
    "ones lowest": {"ones": "lowest"},
    "ones opening": {"ones": "opening"},
    "no spot on": {"spot_on": False},
}
UNCOVERED_RULES: dict[str, Mapping[str, object]] = {"ones halve": {"ones": "halve"}, "calza": {"calza": True}}
READER_COLUMNS = "rules", "games", "balanced wins", "champion wins"
CHAMPION_COLUMNS = "against", "games", "champion wins", "ms a move"

Entry = str | dict[str, object]  # of a tournament file's bots


@dataclass(frozen=True)
class Bench:
    folder: Path
    games: int
    jobs: int
    seed: str
    limits: Mapping[str, int] = field(default_factory=dict)
    rules: Mapping[str, object] = field(default_factory=dict)

    def play(self, name: str, bots: Mapping[str, Entry], seats: int, matches: int = 1) -> League:
        """Play whole legs, enough for `self.games` games in that many matches."""
        block = GAMES_A_LEG * seats
        tournament = {
            "bots": [{"name": name, **({"path": bot} if isinstance(bot, str) else bot)} for name, bot in bots.items()],
            "seats": seats,
            "games": ceil(self.games / matches / block) * block,
            "rules": self.rules,
            "limits": self.limits,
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
        words = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        found = re.search(r"CPU per move: ([\d.]+) ms", words)
        return f"{float(found[1]):.2f}" if found else "not measured"


def house(names: Iterable[str]) -> dict[str, str]:
    return {name: f"house:{name}" for name in names}


def copies(count: int, bot: str) -> dict[str, str]:
    return {f"rival{number}": bot for number in range(count)}


def leg_win_rates(league: League, bot: str) -> list[float]:
    legs = defaultdict(list)
    for game in league.games():
        if bot in game.bots:
            won = game.places[game.bots.index(bot)] == 1
            legs[frozenset(game.bots), game.deal // GAMES_A_LEG, game.leg].append(won)
    return [mean(wins) for wins in legs.values()]


def percent(rates: Sequence[float]) -> str:
    """The mean and its 95% interval. The unit is the leg, as the games of a bot that learns are not independent."""
    return (
        f"{100 * mean(rates):.1f}% ± {100 * stats.t.ppf(0.975, len(rates) - 1) * stdev(rates) / sqrt(len(rates)):.1f}"
    )


def show(rows: Iterable[Sequence[object]], *headers: str) -> None:
    click.echo(tabulate(rows, headers, "github", disable_numparse=True) + "\n")


def champion_row(bench: Bench, name: str, rivals: Mapping[str, Entry]) -> tuple[str, int, str, str]:
    league = bench.play(name, {**house(["champion"]), **rivals}, seats=1 + len(rivals))
    rates = leg_win_rates(league, "champion")
    return name, GAMES_A_LEG * len(rates), percent(rates), bench.champion_ms(name)


def steps(bench: Bench) -> None:
    """Each simple bot against the one below it."""
    rows = []
    for lower, upper in pairwise(STEPS):
        rates = leg_win_rates(bench.play(f"{upper} and {lower}", house([lower, upper]), seats=2), upper)
        rows.append((upper, lower, GAMES_A_LEG * len(rates), percent(rates)))
    show(rows, "bot", "against", "games", "wins")


def balanced(bench: Bench) -> None:
    """The base strategy alone, against the best simple bots and the mind reader."""
    reader: Entry = {"path": _reader_for(bench, "balanced"), "params": {"adapt": False}}
    rows = []
    for name, rival in {**house(["threshold", "reader"]), "mind_reader": reader}.items():
        league = bench.play(f"balanced and {name}", {**house(["balanced"]), name: rival}, seats=2)
        rates = leg_win_rates(league, "balanced")
        rows.append((name, GAMES_A_LEG * len(rates), percent(rates)))
    show(rows, "against", "games", "balanced wins")


def champion(bench: Bench) -> None:
    """The champion against each other house bot."""
    show([champion_row(bench, rival, house([rival])) for rival in (*SIMPLE, "balanced")], *CHAMPION_COLUMNS)


def covered(bench: Bench) -> None:
    """The champion against the best simple bots, under each of the rules that the book covers."""
    rows = []
    for (name, rules), rival in product(COVERED_RULES.items(), ("threshold", "reader")):
        games = bench.games // 10 if rules else bench.games // 2
        rows.append(champion_row(replace(bench, games=games, rules=rules), f"{rival}, {name}", house([rival])))
    show(rows, *CHAMPION_COLUMNS)


def crowds(bench: Bench) -> None:
    """The champion at larger tables, against copies of one bot."""
    rows = [champion_row(bench, f"{count} of threshold", copies(count, "house:threshold")) for count in (3, 5)]
    show(rows, *CHAMPION_COLUMNS)


def leagues(bench: Bench) -> None:
    """Every table that the champion and the simple bots can make."""
    rows = []
    for seats, ones in (2, "never"), (2, "halve"), (4, "never"), (6, "never"):
        name = f"{seats} seats, {ones}"
        league = replace(bench, rules={"ones": ones}).play(name, house(LEAGUE), seats, comb(len(LEAGUE) - 1, seats - 1))
        standings = {bot.name: bot for bot in league.standings().bots}
        elos = [f"{standings[bot].elo:.0f} ± {standings[bot].high - standings[bot].elo:.0f}" for bot in LEAGUE]
        rows.append((name, standings["champion"].games, *elos, bench.champion_ms(name)))
    show(rows, "league", "games each", *LEAGUE, "ms a move")


def holdout(bench: Bench) -> None:
    """The champion against bots that it was never trained or tuned on."""
    bots = sorted(HOLDOUT.glob("[!_]*.py"))
    rows = [champion_row(bench, bot.stem, {bot.stem: str(bot)}) for bot in bots]
    rates = [
        rate for bot in bots for rate in leg_win_rates(load_tournament(bench.folder / f"{bot.stem}.yaml"), "champion")
    ]
    show([*rows, ("all", GAMES_A_LEG * len(rates), percent(rates), "")], *CHAMPION_COLUMNS)


def readers(bench: Bench) -> None:
    """The champion against rivals that run a copy of it, under the default rules."""
    reader = _reader_for(bench, "default")
    patient = replace(bench, limits=PATIENT)
    shorter = replace(patient, games=bench.games // 2)
    rows = [
        champion_row(patient, "mind reader", {"rival": {"path": reader}}),
        champion_row(patient, "sandbagger", {"rival": {"path": reader, "params": {"throws": True}}}),
        champion_row(shorter, "feigner", {"rival": {"path": reader, "params": {"feign": FEIGNED_ROUNDS}}}),
    ]
    show(rows, *CHAMPION_COLUMNS)


def covered_readers(bench: Bench) -> None:
    """The champion and its base strategy against the mind reader, under the other rules that the book covers."""
    rows = []
    for name, rules in COVERED_RULES.items():
        if rules:
            rows.append(_reader_row(replace(bench, games=bench.games // 2, rules=rules), name))
    show(rows, *READER_COLUMNS)


def netreader(bench: Bench) -> None:
    """The same against a reader of the network, under perudo, which the network doesn't play."""
    perudo = replace(bench, games=bench.games // 4, rules=COVERED_RULES["perudo"])
    show([_reader_row(perudo, "perudo, netreader", reads_book=False)], *READER_COLUMNS)


def unproved(bench: Bench) -> None:
    """The same against the mind reader, under rules that the network does play."""
    rows = []
    for name, rules in UNCOVERED_RULES.items():
        rows.append(_reader_row(replace(bench, games=bench.games // 10, rules=rules), name))
    show(rows, *READER_COLUMNS)


def _reader_for(bench: Bench, name: str) -> str:
    rules: dict[str, Any] = dict(bench.rules)
    return str(adversaries.reader_of_the_champion(bench.folder / f"reader, {name}", Rules(**rules)))


def _reader_row(bench: Bench, name: str, *, reads_book: bool = True) -> list[object]:
    reader = _reader_for(bench, name)
    patient = replace(bench, limits=PATIENT)
    shares = []
    for bot in "balanced", "champion":
        rival: Entry = {"path": reader, "params": {"adapt": bot == "champion", "reads_book": reads_book}}
        league = patient.play(f"{bot} and its reader, {name}", {**house([bot]), "rival": rival}, seats=2)
        rates = leg_win_rates(league, bot)
        shares.append(percent(rates))
    return [name, GAMES_A_LEG * len(rates), *shares]


def hurried(bench: Bench) -> None:
    """The champion under tight limits. A single fault stops the benchmark."""
    rows = []
    for (key, most), count in product(TIGHT, (1, 3)):
        hurrying = replace(bench, games=bench.games // 4, limits={key: most})
        rows.append(champion_row(hurrying, f"{count} of threshold, {key} {most}", copies(count, "house:threshold")))
    show(rows, *CHAMPION_COLUMNS)


def guarantees(_: Bench) -> None:
    """The share of games that the book wins against the best reply to it, which training works out exactly."""
    book = Book(adversaries.CHAMPION / "data")
    rows = []
    for rules in COVERED:
        prospects = book.prospects(rules)
        share = mean(prospects.at(Position(rules.dice, rules.dice, opens)) for opens in (True, False))
        rows.append([rules, f"{share:.1%}"])
    show(rows, "rules", "balanced wins at least")


def calzas(_: Bench) -> None:
    """The same under perudo, counting the calzas that each player has left."""
    share = least_share(Book(adversaries.CHAMPION / "data"), dice=5)
    show([["perudo", f"{share:.2%}"]], "rules", "balanced wins at least")


_PARTS = (
    steps,
    balanced,
    champion,
    covered,
    holdout,
    readers,
    covered_readers,
    netreader,
    unproved,
    crowds,
    hurried,
    leagues,
    guarantees,
    calzas,
)
PARTS: dict[str, Callable[[Bench], None]] = {part.__name__: part for part in _PARTS}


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
