"""Makes again all that was made from a league's results, when somebody's name has to go from it."""

import contextlib
from functools import partial
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.events import Notice
from arena.league import OpenLeague, open_results
from arena.operations.erasing import Publisher
from arena.register.personal_names import WithheldNames
from arena.report.formats import csv_table
from arena.text import slug


def publisher_of(paths: LeaguePaths) -> Publisher:
    from arena.web.site.feedback import feedback_file

    return Publisher(feedback_file, partial(_republish, paths))


def take_down_withheld_names(league: OpenLeague) -> list[Notice]:
    """Write the tables and the static site again, if a bot's name that says who somebody is may linger in them."""
    paths = league.paths
    table = paths.results / "table.csv"
    pages = paths.results / "site" / "bots"
    if league.is_preview or not (table.exists() or pages.exists()):
        return []
    try:
        names = _withheld_names(league)
        if any((pages / f"{slug(name)}.html").exists() for name in names):
            _republish(paths)
            return [Notice(f"{pages.parent} was written again, to take a person's name off it. Replace any copy.")]
        if names and table.exists() and _has_a_row_for(table, names):
            _write_tables(paths)
    except (ArenaError, OSError) as error:  # What the organiser asked for is done, so this is no failure of that.
        return [Notice(f"Warning: a person's name may still be in the tables or the site in {paths.results}: {error}")]
    return []


def _withheld_names(league: OpenLeague) -> set[str]:
    ledger = league.ledger()
    withheld = WithheldNames(ledger)
    in_use = {entry.name for entry in ledger.entries() if entry.members} | {bot.name for bot in ledger.listed_bots}
    return (withheld.former | {entry.name for entry in withheld.left_behind}) - in_use


def _has_a_row_for(table: Path, names: set[str]) -> bool:
    text = table.read_text(encoding="utf-8", errors="replace")
    as_cells = {csv_table([name], []) for name in names}
    return any(f",{cell}," in text for cell in as_cells)


# The results' code is slow to load, and most commands that ask find nothing to do. So it is imported where it is used.
def _republish(paths: LeaguePaths) -> None:
    from arena.web.site.static_site import write_site

    if _write_tables(paths) and (paths.results / "site" / "index.html").exists():
        write_site(paths)


def _write_tables(paths: LeaguePaths) -> bool:
    """Returns whether the league has results to write them from."""
    from arena.contests.league.standings import compute_standings
    from arena.store.reader import NotRunYet
    from arena.terminal.standings import write_standings_files

    with contextlib.suppress(NotRunYet), open_results(paths) as (store, schedule):
        write_standings_files(compute_standings(store, schedule), paths)
        return True
    return False
