"""Whether the advice that `arena review` calls sound does harm on fresh dice.

Twenty bots play in five leagues of four, and each is reviewed as a user would. The printed code of each sound piece is
then pasted into the bot. That plays a gauntlet against the original: the league's rivals, house:balanced, and a
stranger that the review never met.
"""

import argparse
import json
import math
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from arena.intake.bots import house_bots_and_starter
from arena.ratings.elo import Z95
from benchmarks.common import ARENA, scratch_folder

_HERE = Path(__file__).parent
_SOURCES = {path.stem: path for folder in ("audit/originals", "holdout") for path in (_HERE / folder).glob("*.py")}
_SOURCES |= house_bots_and_starter()


class League(NamedTuple):
    bots: tuple[str, ...]
    stranger: str
    rules: dict[str, Any]
    seats: int = 2


_LEAGUES = [
    League(("starter", "reader", "barfly", "bully"), "trapper", {"dice": 5}),
    League(("threshold", "gambler", "moody", "actuary"), "reader", {"dice": 3}),
    League(("honest", "parrot", "bandit", "impostor"), "gambler", {"dice": 3, "ones": "halve"}),
    League(("bluffer", "profiler", "roulette", "squeezer"), "actuary", {"dice": 3, "ones": "plain"}),
    League(("random_bot", "sampler", "trapper", "switcher"), "threshold", {"dice": 2}, seats=3),
]


def _arena(*arguments: object) -> str:
    return subprocess.run([ARENA, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def pasted(source: str, code: str) -> str:
    """Above the call of `run`, as the code's comment says."""
    lines = source.splitlines()
    at = max(at for at, line in enumerate(lines) if line.startswith(("if __name__", "run(")))
    return "\n".join([*lines[:at], code, *lines[at:], ""])


def _fresh_changes(
    file: Path, league: League, name: str, code: str, options: argparse.Namespace
) -> Iterator[tuple[str, float, float]]:
    """For each rival: the change in the share of games finished ahead of it, and the standard error of that."""
    (advised := file.with_name("advised.py")).write_text(pasted(_SOURCES[name].read_text(), code))
    rivals = [*(_SOURCES[each] for each in (*league.bots, league.stranger) if each != name), "house:balanced"]
    games = 2 * options.games * (len(rivals) if league.seats == 2 else len(rivals) // 2)
    against = [word for rival in rivals for word in ("--against", rival)]
    settings = "--games", games, "--for", file, "--seed", "fresh", "--format", "json", "-j", options.jobs
    for row in json.loads(_arena("duel", advised, _SOURCES[name], *against, *settings))["against"]:
        after, before = row["ahead"]
        error = math.sqrt((after * (1 - after) + before * (1 - before)) / row["games"])
        yield Path(row["bot"]).stem, after - before, error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=800, help="fresh games against each rival, each way")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--league", type=int, action="append", choices=range(len(_LEAGUES)), help="only this one")
    options, counts = parser.parse_args(), Counter[str]()
    for league in [_LEAGUES[number] for number in options.league] if options.league else _LEAGUES:
        with scratch_folder() as folder:
            settings = {"games": 300, "seats": league.seats, "rules": league.rules, "seed": 1}
            bots = [{"name": name, "path": str(_SOURCES[name])} for name in league.bots]
            (file := folder / "league.yaml").write_text(yaml.safe_dump({"bots": bots, **settings}))
            _arena("run", file, "-j", options.jobs)
            for name in league.bots:
                review = _arena("review", file, name, "--format", "json", "--max-time", "1h", "-j", options.jobs)
                for leak in (each for each in json.loads(review)["leaks"] if each["kind"] == "move"):
                    counts[leak["verdict"]] += 1
                    row = f"{name}, {leak['move']} to {leak['instead']}: {leak['verdict']}"
                    if leak["verdict"] == "sound":
                        fresh = list(_fresh_changes(file, league, name, leak["code"], options))
                        harmed = {rival for rival, change, error in fresh if change < -Z95 * error}
                        is_worse = sum(change for _, change, _ in fresh) < 0
                        counts["sound, but did harm"] += is_worse or bool(harmed - {league.stranger})
                        counts["sound, but did harm against the stranger"] += league.stranger in harmed
                        row += "".join(
                            f"; {rival} {change:+.1%}{'!' * (rival in harmed)}" for rival, change, _ in fresh
                        )
                    print(row, flush=True)
    print("\n".join(f"{count} {what}" for what, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
