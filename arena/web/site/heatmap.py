"""The head-to-head map. A large league is shown as bands of ranks, each of which opens into its bots."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.contests.league.standings import Score, Standing, score_between
from arena.web.site.links import Links
from arena.web.site.view import LeagueView

BAND = 20
_SHADE_STEPS = (2, 9, 20, 38)  # percentage points from an even score


class Heading(NamedTuple):
    rank: int | None
    label: str
    link: str | None


class MapCell(NamedTuple):
    score: Score
    link: str

    @property
    def percent(self) -> int:
        """The share in whole percent. Only a sweep is 0 or 100."""
        exact = 100 * self.score.points / self.score.games
        return round(exact if exact in (0, 100) else min(max(exact, 1), 99))

    @property
    def shade(self) -> str:
        depth = sum(abs(self.percent - 50) > step for step in _SHADE_STEPS)
        return f"{'ahead' if self.percent > 50 else 'behind'}-{depth}" if depth else "even"


class HeatMap(NamedTuple):
    columns: list[Heading]
    rows: list[tuple[Heading, list[MapCell | None]]]
    of_bands: bool


def bands(view: LeagueView) -> list[list[Standing]]:
    rows = view.standings.bots
    return [rows[first : first + BAND] for first in range(0, len(rows), BAND)]


def band_label(view: LeagueView, band: Sequence[Standing]) -> str:
    """By the places that it covers, since a shared rank may run through several bands."""
    first = view.standings.positions[band[0].name] + 1
    return f"{first}\N{EN DASH}{first + len(band) - 1}" if len(band) > 1 else str(first)


def whole_map(view: LeagueView, links: Links) -> HeatMap:
    groups = bands(view)
    if len(groups) == 1:
        return bot_map(view, groups[0], groups[0], links)

    def cell(row: int, column: int) -> MapCell | None:
        scores = [score_between(view.standings, ours, theirs) for ours in groups[row] for theirs in groups[column]]
        total = Score(sum(each.points for each in scores), sum(each.games for each in scores))
        return MapCell(total, links.tile(row, column)) if total.games else None

    headings = [Heading(None, band_label(view, band), None) for band in groups]
    cells = [[cell(row, column) for column in range(len(groups))] for row in range(len(groups))]
    return HeatMap(headings, list(zip(headings, cells, strict=True)), of_bands=True)


def bot_map(view: LeagueView, rows: Sequence[Standing], columns: Sequence[Standing], links: Links) -> HeatMap:
    def heading(row: Standing) -> Heading:
        return Heading(row.rank, row.name, links.bot(row.name))

    def cell(row: Standing, column: Standing) -> MapCell | None:
        score = score_between(view.standings, row, column)
        return MapCell(score, links.pairing(row.name, column.name)) if score.games else None

    cells = [(heading(row), [cell(row, column) for column in columns]) for row in rows]
    return HeatMap(list(map(heading, columns)), cells, of_bands=False)
