"""Writes the site to a folder."""

import itertools
import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.files import locked
from arena.report.standings import standings_json
from arena.store.games import PlayedGame
from arena.store.reader import Store, open_results
from arena.web.site.heatmap import bands
from arena.web.site.links import slug
from arena.web.site.pages import Pages, Pairing
from arena.web.site.replay_sample import sample_replays
from arena.web.site.replays import STATIC_ID_DIGITS, replay_script
from arena.web.site.view import LeagueView

_MARK = ".arena-site"
_FOLDERS = ("bots", "cross", "games", "pairs")


def write_site(paths: LeaguePaths) -> Path:
    """Returns the front page. A build that fails leaves the last site as it was."""
    site, draft = paths.results / "site", paths.results / ".site.new"
    with open_results(paths) as (store, schedule), locked(paths.results / ".site.lock"):
        if site.exists() and any(site.iterdir()) and not (site / _MARK).exists():
            raise ArenaError(f"{site} holds files that `arena report` didn't write; move them away")
        shutil.rmtree(draft, ignore_errors=True)
        try:
            shutil.copytree(Path(__file__).with_name("static"), draft / "static", copy_function=shutil.copyfile)
            (draft / "static").chmod(draft.stat().st_mode)  # The package's own folder may be read-only.
            for folder in _FOLDERS:
                (draft / folder).mkdir()
            for name, content in _files(store, LeagueView(store, schedule)):
                (draft / name).write_bytes(content.encode() if isinstance(content, str) else content)
            _move_in(draft, site)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return site / "index.html"


def _files(store: Store, view: LeagueView) -> Iterator[tuple[str, str | bytes]]:
    pages = Pages(view, live=False)
    yield "index.html", pages.standings()
    yield "rules.html", pages.rules()
    yield "replay.html", pages.replay()
    yield "standings.json", json.dumps(standings_json(view.standings))
    if (count := len(bands(view))) > 1:
        for row_band, column_band in itertools.product(range(count), repeat=2):
            yield f"cross/{row_band}-{column_band}.html", pages.tile(row_band, column_band)
    for row in view.standings.bots:
        yield f"bots/{slug(row.name)}.html", pages.bot(store, row)

    sample = sample_replays(store, view)
    for row in view.standings.bots:
        later = [rival for rival in view.rivals(row) if rival.name > row.name]
        if pairings := [Pairing(row, rival, sample.get((row.name, rival.name), [])) for rival in later]:
            yield f"pairs/{slug(row.name)}.html", pages.sampled_pairings(row, pairings)
    by_start: dict[str, dict[str, PlayedGame]] = defaultdict(dict)
    for game in itertools.chain.from_iterable(sample.values()):
        by_start[game.id[:STATIC_ID_DIGITS]][game.id] = game
    for start, games in by_start.items():
        yield f"games/{start}.js", replay_script(games.values(), view.schedule.conditions.rules)


def _move_in(draft: Path, site: Path) -> None:
    """Replaces only what Arena writes, so that a `.git` or a `CNAME` beside it stays."""
    site.mkdir(exist_ok=True)
    (site / _MARK).touch()
    for new in list(draft.iterdir()):
        if (old := site / new.name).is_dir():
            shutil.rmtree(old)
        shutil.move(new, old)
