"""Makes again all that was made from a league's results, as erasing somebody needs."""

import contextlib
from functools import partial

from arena.config.paths import LeaguePaths
from arena.contests.league.standings import compute_standings
from arena.league import open_results
from arena.operations.erasing import Publisher
from arena.store.reader import NotRunYet
from arena.terminal.standings import write_standings_files
from arena.web.site.feedback import feedback_file
from arena.web.site.static_site import write_site


def publisher_of(paths: LeaguePaths) -> Publisher:
    return Publisher(feedback_file, partial(_republish, paths))


def _republish(paths: LeaguePaths) -> None:
    with contextlib.suppress(NotRunYet), open_results(paths) as (store, schedule):
        write_standings_files(compute_standings(store, schedule), paths)
        if (paths.results / "site" / "index.html").exists():
            write_site(paths)
