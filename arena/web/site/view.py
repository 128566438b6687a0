"""A league's results at one moment, arranged for its pages."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from arena.contests.league.standings import Standing, compute_standings
from arena.intake.bots import name_key
from arena.referee.block import Identity, game_id
from arena.register.ledger.people import Entry
from arena.report.one_scale import PastRun, comparable_versions, runs_until
from arena.schedule.schedule import Schedule
from arena.store.bracket import read_bracket
from arena.store.history import PastStandings
from arena.store.reader import Store, StoredBlock, Version
from arena.text import slug


class LeagueView:
    """It keeps no store, so threads can share it."""

    def __init__(
        self, store: Store, played: Schedule, announced: Schedule, earlier: "LeagueView | None" = None
    ) -> None:
        """The games follow the schedule that was `played`. What is `announced` holds from now on."""
        schedule = replace(played, name=announced.name)
        self.schedule = schedule
        self.announced = announced
        self.standings = compute_standings(store, schedule)
        self.versions = store.versions()
        self.by_name = {row.name: row for row in self.standings.bots}
        self.by_slug = {slug(row.name): row for row in self.standings.bots}
        self.labels = store.labels
        self.by_former_slug = {
            slug(former): self.by_name[today]
            for former, today in reversed(self.labels.redirects)
            if today in self.by_name and slug(former) not in self.by_slug
        }
        gone = {name for name in store.names_ever_rated() if not schedule.find_bot(name)}
        known_as = [*(each for each in self.labels.redirects if each[1] in gone), *((name, name) for name in gone)]
        taken = self.by_slug | self.by_former_slug
        self.left_by_slug = {slug(address): name for address, name in known_as if slug(address) not in taken}
        known = earlier.history if earlier and earlier.labels.names == self.labels.names else []
        self.history: list[PastStandings] = store.history(known)
        best = next(self.blocks_from_the_top(store), None)
        self.featured_game = game_id(best.match, best.block.deals.start, 0) if best else None
        playoffs = store.playoffs()
        self.bracket = read_bracket(store, playoffs[-1]) if playoffs else None

    @cached_property
    def runs(self) -> list[PastRun]:
        return runs_until(self.standings, self.schedule, self.history, self.labels)

    def versions_of(self, name: str, row: Standing | None) -> list[tuple[Version, bool]]:
        return comparable_versions(self.versions.get(name_key(name), []), name, row, self.schedule, self.runs)

    def bot_of(self, entry: Entry) -> Identity | None:
        """By its key, since the view may be from just before a rename."""
        if entry.key:
            return next((bot for bot in self.schedule.bots if name_key(bot.key) == name_key(entry.key)), None)
        return next((bot for bot in self.schedule.bots if bot.name == entry.name and not bot.first_name), None)

    def has_games_left(self, row: Standing) -> bool:
        return row.games < self.schedule.games_of(row.name)

    def blocks_from_the_top(self, store: Store) -> Iterator[StoredBlock]:
        """Every counted block, starting with the matches of the best bots."""
        places = [self.standings.positions[bot.name] for bot in self.schedule.bots]
        matches = sorted(self.schedule.matches, key=lambda match: sorted(places[bot] for bot in match.bots))
        return store.counted_blocks(self.schedule, matches)
