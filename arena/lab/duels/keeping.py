"""Keeps a duel's games as a small league, which every command that reads results can open."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import yaml
from msgspec.structs import asdict

from arena.config.paths import KEPT_DUEL, LeaguePaths
from arena.errors import ArenaError
from arena.files import write_whole
from arena.intake.bots import Bot
from arena.lab.duels.contest import Contest, Lap
from arena.referee.block import Block
from arena.schedule.schedule import Match, Schedule, SeedSource
from arena.store.writer import Writer, open_writer
from arena.text import slug


def require_unused(folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise ArenaError(f"{folder} is already in use, so nothing was played; keep the games in a new or empty folder")


def kept_in(
    folder: Path, laps: Iterator[Lap], duel: Contest, packages: tuple[str, ...], seed_source: SeedSource
) -> Iterator[Lap]:
    """Passes the laps on. Each is stored first, so a duel that is stopped leaves those that it finished."""
    bots = tuple(sorted((bot.identity for bot in duel.bots), key=lambda bot: bot.key))
    with contextlib.ExitStack() as stack:
        writer: Writer | None = None
        entries: list[dict[str, object]] = []
        for lap in laps:
            first, _ = lap[0]
            entries = entries or [_copy(bot, folder) for bot in duel.bots]
            _write_tournament_file(folder / KEPT_DUEL, entries, first, packages)
            writer = writer or stack.enter_context(open_writer(LeaguePaths(folder / KEPT_DUEL).results))
            matches = tuple(Match(block.match, tuple(map(bots.index, block.bots))) for block, _ in lap)
            writer.add_blocks(lap)
            schedule = Schedule(
                "Duel", first.conditions, seed_source, duel.seats, first.deals.stop, None, bots, matches
            )
            writer.start_run(schedule, duel.bots)
            yield lap


def _write_tournament_file(file: Path, bots: list[dict[str, object]], last: Block, packages: tuple[str, ...]) -> None:
    conditions = last.conditions
    league = {
        "name": "Duel",
        "bots": bots,
        "seats": last.seats,
        "games": last.deals.stop * last.seats,
        "rules": conditions.rules._asdict(),
        "limits": {name: value for name, value in asdict(conditions.limits).items() if value},
        "packages": list(packages),
    }
    write_whole(file, yaml.safe_dump(league, sort_keys=False, allow_unicode=True).encode())


def _copy(bot: Bot, folder: Path) -> dict[str, object]:
    """Returns its entry in the tournament file."""
    place = Path("bots", "played", slug(bot.name.lower()))
    bot.program.write_into(folder / place)
    path = place if bot.program.is_folder else place / bot.program.files[0].path
    return {"name": bot.name, "path": str(path), **({"params": bot.params} if bot.params else {})}
