"""Writes the site to a folder."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.contests.league.standings import rivals_of
from arena.errors import ArenaError
from arena.files import DRAFT_PREFIX, locked
from arena.game import Rules
from arena.league import open_results
from arena.report.standings import standings_csv, standings_json
from arena.schedule.schedule import Schedule
from arena.store.bracket import Tie
from arena.store.games import PlayedGame, games_in
from arena.store.reader import NotRunYet, Store
from arena.store.sample import first_games, for_replays, for_replays_of_replaced
from arena.text import slug
from arena.web.site.downloads import downloads
from arena.web.site.handout import Handout, read_handout
from arena.web.site.heatmap import bands
from arena.web.site.links import Links
from arena.web.site.own_wheel import own_wheel
from arena.web.site.pages import Pages, Pairing, render, rules_page, start_page, static_play_page
from arena.web.site.publishing import publishing
from arena.web.site.replays import STATIC_ID_DIGITS, replay_script
from arena.web.site.view import LeagueView

_FIRST_GAMES_OF_A_TIE = 24
_MARK = ".arena-site"
_FOLDERS = ("bots", "cross", "games", "pairs", "starter", "static")

_Files = Iterator[tuple[str, str | bytes]]


def write_site(paths: LeaguePaths) -> Path:
    """Returns the front page. A build that fails or is killed leaves the last site as it was."""
    site = paths.results / "site"
    with _content(paths, site) as files, locked(paths.results / ".site.lock"):
        names = [path.name for path in site.iterdir()] if site.exists() else []
        if _MARK not in names and not all(name.startswith(DRAFT_PREFIX) for name in names):
            raise ArenaError(f"{site} holds files that `arena report` didn't write; move them away")
        with publishing(site) as new:
            for folder in _FOLDERS:
                (new / folder).mkdir()
            for name, content in files:
                (new / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return site / "index.html"


@contextlib.contextmanager
def _content(paths: LeaguePaths, site: Path) -> Iterator[_Files]:
    with contextlib.ExitStack() as stack:
        try:
            store, schedule = stack.enter_context(open_results(paths))
        except NotRunYet:
            if (site / "standings.json").exists():  # Its results were moved, and an empty site mustn't replace it.
                raise
            files = _before_the_first_run(read_handout(paths, None))
            paths.results.mkdir(parents=True, exist_ok=True)
        else:
            files = _with_results(store, schedule, read_handout(paths, schedule))
        yield files


def _on_every_site(handout: Handout) -> _Files:
    yield _MARK, ""
    for file in Path(__file__).with_name("static").iterdir():
        yield f"static/{file.name}", file.read_bytes()
    for name, content in *downloads(handout).items(), own_wheel():
        yield f"starter/{name}", content


def _before_the_first_run(handout: Handout) -> _Files:
    yield from _on_every_site(handout)
    links = Links(live=False)
    yield "index.html", render("waiting.html", handout.schedule.name, links, deadline=handout.schedule.deadline)
    yield "start.html", start_page(handout, links)
    yield "rules.html", rules_page(handout.schedule, links)
    yield "play.html", static_play_page(handout.schedule, links)


def _with_results(store: Store, schedule: Schedule, handout: Handout) -> _Files:
    yield from _on_every_site(handout)
    view = LeagueView(store, schedule, handout.schedule)
    pages = Pages(view, live=False)
    yield "index.html", pages.standings()
    yield "start.html", pages.start(handout)
    yield "rules.html", pages.rules()
    yield "replay.html", pages.replay()
    yield "play.html", pages.tutorial()
    yield "standings.json", json.dumps(standings_json(view.standings))
    yield "standings.csv", standings_csv(view.standings)
    if (count := len(bands(view))) > 1:
        for row_band, column_band in itertools.product(range(count), repeat=2):
            yield f"cross/{row_band}-{column_band}.html", pages.tile(row_band, column_band)
    for row in view.standings.bots:
        yield f"bots/{slug(row.name)}.html", pages.bot(store, row)

    links = Links(live=False, root="../")
    for former, row in view.by_former_slug.items():
        yield f"bots/{former}.html", pages.moved(row, links.bot(row.name))
        if not rivals_of(view.standings, row):
            yield f"pairs/{former}.html", pages.moved(row, links.bot(row.name))
    for address, name in view.left_by_slug.items():
        yield from ((f"{folder}/{address}.html", pages.left(name)) for folder in ("bots", "pairs"))

    sample = for_replays(store, view.schedule, view.blocks_from_the_top(store))
    for row in view.standings.bots:
        pairings = [
            Pairing(row, rival, sample.get((min(row.name, rival.name), max(row.name, rival.name)), []))
            for rival, _ in rivals_of(view.standings, row)
        ]
        if pairings:
            page = pages.sampled_pairings(row, pairings)
            # A former address gets the page itself, as a redirect would lose the rival that follows the #.
            former_slugs = [former for former, renamed in view.by_former_slug.items() if renamed is row]
            for address in slug(row.name), *former_slugs:
                yield f"pairs/{address}.html", page
    playoff_games: list[PlayedGame] = []
    own_rules: dict[str, Rules] = {}
    ties: dict[str, str] = {}
    if bracket := view.bracket:
        yield "playoff.html", pages.playoff(bracket)
        for place, tie in bracket.played_ties():
            playoff_games += (of_tie := _sample_of_tie(store, tie))
            address = Links(live=False).tie(*place)
            ties |= {game.id: address for game in of_tie}
            yield address, pages.tie(bracket, place, of_tie)
        own_rules = {game.id: bracket.playoff.conditions.rules for game in playoff_games}
    departed = {name for game in playoff_games for name in game.bots} - view.by_name.keys()
    # Empty files too, so that the viewer can tell a game that isn't there from a file that didn't arrive.
    starts = (f"{number:0{STATIC_ID_DIGITS}x}" for number in range(16**STATIC_ID_DIGITS))
    by_start: dict[str, dict[str, PlayedGame]] = {start: {} for start in starts}
    replaced = for_replays_of_replaced(store, view.schedule, view.by_name)
    for game in itertools.chain(playoff_games, *sample.values(), replaced):
        by_start[game.id[:STATIC_ID_DIGITS]][game.id] = game
    for start, games in by_start.items():
        rules = view.schedule.conditions.rules
        yield f"games/{start}.js", replay_script(games.values(), rules, own_rules, departed, ties)


def _sample_of_tie(store: Store, tie: Tie) -> list[PlayedGame]:
    """The first games, and the tie-break that ended it."""
    return [*first_games(store, tie.regular[0], _FIRST_GAMES_OF_A_TIE), *games_in(store, tie.tie_breaks[-1:])]
