"""Renders the pages, the same for the static site and the live one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import jinja2
from markupsafe import Markup, escape

from arena.config.deadline import read_time
from arena.contests.league.standings import Standing, rivals_of, score_between, terms_of
from arena.contests.playoff.words import how_it_was_won, how_ties_are_won, round_names
from arena.game import Rules
from arena.report.formats import percent
from arena.report.habits import HabitSample, compare_habits
from arena.report.one_scale import changed_terms
from arena.report.rule_words import rules_in_words
from arena.report.standings import FAULT_MEANINGS, confidence, elo_text, is_sure, public_caveats, rank_range
from arena.rounding import percentage
from arena.schedule.schedule import Schedule
from arena.store.bracket import Bracket
from arena.store.games import PlayedGame
from arena.store.reader import Store
from arena.store.sample import replays_a_pairing
from arena.text import plural, printable, slug, timestamp, to_the_minute
from arena.web.site import downloads, heatmap, replays, start_lines
from arena.web.site.charts import Axis
from arena.web.site.handout import Handout
from arena.web.site.links import Links
from arena.web.site.own_wheel import own_wheel
from arena.web.site.season_chart import bot_drawings, leaders_drawing
from arena.web.site.sights import tutorial_for_a_page
from arena.web.site.view import LeagueView


def _with_local_times(message: str) -> Markup:
    """Marks each time that a message gives to the second in UTC, for times.js."""
    marked = r'<time datetime="\1T\2Z" data-seconds>\g<0></time>'
    return Markup(re.sub(r"(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d) UTC(?![+-])", marked, str(escape(message))))


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("arena.web.site"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {"number": "{:,}".format, "slug": slug, "printable": printable, "to_the_minute": to_the_minute}
_templates.filters["with_local_times"] = _with_local_times
_templates.globals |= {
    "percent": percent,
    "percentage": percentage,
    "read_time": read_time,
    "plural": plural,
    "timestamp": timestamp,
    "confidence": confidence,
    "is_sure": is_sure,
    "elo_text": elo_text,
    "rank_range": rank_range,
    "FAULT_MEANINGS": FAULT_MEANINGS,
}


def render(template: str, league: str, links: Links, **values: object) -> str:
    return _templates.get_template(template).render(league=printable(league), links=links, **values)


def rules_page(schedule: Schedule, links: Links, **values: object) -> str:
    """It needs no results, as entrants read it before the first game."""
    return render(
        "rules.html",
        schedule.name,
        links,
        schedule=schedule,
        rules=schedule.conditions.rules,
        rules_in_words=rules_in_words(schedule.conditions.rules),
        limits=schedule.conditions.limits,
        **values,
    )


def start_page(handout: Handout, links: Links, **values: object) -> str:
    schedule, wheel = handout.schedule, own_wheel()
    return render(
        "start.html",
        schedule.name,
        links,
        schedule=schedule,
        rules_in_words=rules_in_words(schedule.conditions.rules),
        deadline=schedule.deadline,
        marks=handout.marks,
        starters=downloads.STARTERS,
        league_file=downloads.LEAGUE_FILE,
        wheel=wheel,
        systems=[(system, start_lines.lines_for(system, handout, wheel.name)) for system in start_lines.SYSTEMS],
        blank=start_lines.ADDRESS,
        token=start_lines.TOKEN,
        has_own_certificate=handout.has_own_certificate,
        **values,
    )


class Lobby(NamedTuple):
    """What a live site offers a visitor who wants to play."""

    rules: Rules
    seats: int
    rivals: dict[str, str]  # the words for each
    usual_rival: str
    proof: str
    why_closed: str | None


def play_page(league: str, links: Links, lobby: Lobby | None = None, **values: object) -> str:
    words = lobby and rules_in_words(lobby.rules)
    return render(
        "play.html", league, links, lobby=lobby, rules_in_words=words, tutorial=tutorial_for_a_page(), **values
    )


def static_play_page(schedule: Schedule, links: Links, **values: object) -> str:
    """Render the tutorial, with the command that plays this league's game at home."""
    return play_page(schedule.name, links, None, play_line=start_lines.play_line(schedule), **values)


def _faulters(game: PlayedGame) -> list[tuple[str, str]]:
    """Each bot that faulted, and what it did. Several fouls are told once."""
    deeds = (
        (game.bots[fault.seat], "forfeited" if fault.stage == "forfeit" else FAULT_MEANINGS[fault.kind])
        for played in game.rounds
        for fault in played.faults
    )
    return list(dict.fromkeys(deeds))


class Pairing(NamedTuple):
    first: Standing
    second: Standing
    games: Sequence[PlayedGame]


class Pages:
    def __init__(self, view: LeagueView, *, live: bool, has_bench: bool = False) -> None:
        self.view = view
        self._live = live
        self._top, self._nested = Links(live, "", has_bench), Links(live, "../", has_bench)
        self._habits = HabitSample(view.schedule)
        self._axis = Axis.for_standings(view.standings.bots)
        self._caveats = public_caveats(view.standings)
        new_rules = changed_terms(terms_of(view.schedule), terms_of(view.announced))
        if new_rules:
            self._caveats.insert(0, (f"These results were played before the rules changed: {new_rules}.", ()))
        self._on_every_page = {
            "standings": view.standings,
            "featured": view.featured_game,
            "has_playoff": view.bracket is not None,
        }

    def standings(self, revision: str | None = None) -> str:
        """A live page loads itself again when the league's status has another `revision`."""
        heat = heatmap.whole_map(self.view, self._top)
        return self._render(
            "standings.html",
            self._top,
            deadline=self.view.announced.deadline,
            axis=self._axis,
            caveats=[words for words, _ in self._caveats],
            season=leaders_drawing(self.view.runs, self.view.standings.bots),
            heat=heat,
            revision=revision,
        )

    def rules(self) -> str:
        return rules_page(self.view.announced, self._top, **self._on_every_page)

    def start(self, handout: Handout) -> str:
        return start_page(handout, self._top, **self._on_every_page)

    def tutorial(self) -> str:
        return static_play_page(self.view.announced, self._top, **self._on_every_page)

    def replay(self) -> str:
        id_digits = replays.ID_DIGITS if self._live else replays.STATIC_ID_DIGITS
        return self._render("replay.html", self._top, id_digits=id_digits)

    def tile(self, row_band: int, column_band: int) -> str:
        bands = heatmap.bands(self.view)
        rows, columns = bands[row_band], bands[column_band]
        heat = heatmap.bot_map(self.view, rows, columns, self._nested)
        labels = {"rows": heatmap.band_label(self.view, rows), "columns": heatmap.band_label(self.view, columns)}
        return self._render("tile.html", self._nested, heat=heat, **labels)

    def bot(self, store: Store, row: Standing) -> str:
        own, field = self._habits.own(store, row.name), self._habits.field(store, without=row.name)
        versions = self.view.versions_of(row.name, row)
        current = next(bot.hash for bot in self.view.schedule.bots if bot.name == row.name)
        drawn = (each for each, is_on_the_scale in versions if is_on_the_scale)
        intervals = [(each.low, each.high) for each in drawn if each.low is not None and each.high is not None]
        return self._render(
            "bot.html",
            self._nested,
            bot=row,
            rivals=rivals_of(self.view.standings, row),
            habits=compare_habits(own, field),
            games_sampled=own.games,
            versions=versions,
            current=next((each for each, _ in versions if each.hash == current), None),
            has_games_left=self.view.has_games_left(row),
            caveats=[words for words, about in self._caveats if not about or row.name in about],
            axis=Axis.around(intervals, most_steps=3),
            season=bot_drawings(self.view.runs, row.name),
        )

    def left(self, name: str) -> str:
        return self._render("left.html", self._nested, name=name)

    def moved(self, row: Standing, address: str) -> str:
        """For a static site, at the address that a bot had before it was renamed."""
        return self._render("moved.html", self._nested, bot=row, address=address)

    def sampled_pairings(self, row: Standing, pairings: Sequence[Pairing]) -> str:
        most = replays_a_pairing(self.view.schedule)
        former_slugs: dict[str, list[str]] = {}
        for former, renamed in self.view.by_former_slug.items():
            former_slugs.setdefault(renamed.name, []).append(former)
        return self._pairings(
            f"Games of {row.name}", pairings, most_sampled=most, former_slugs=former_slugs, left=self.view.left_by_slug
        )

    def whole_pairing(self, pairing: Pairing, page: int, pages: int) -> str:
        return self._pairings(f"{pairing.first.name} v {pairing.second.name}", [pairing], page=page, pages=pages)

    def playoff(self, bracket: Bracket) -> str:
        return self._render(
            "playoff.html",
            self._top,
            bracket=bracket,
            names=round_names(bracket),
            byes=[tie.winner for tie in bracket.rounds[0] if tie.decided_by == "bye"],
            rule=how_ties_are_won(bracket.playoff),
        )

    def tie(
        self, bracket: Bracket, place: tuple[int, int], games: Sequence[PlayedGame], page: int = 1, pages: int = 1
    ) -> str:
        round_number, position = place
        tie = bracket.rounds[round_number - 1][position - 1]
        return self._render(
            "tie.html",
            self._nested,
            tie=tie,
            round_name=round_names(bracket)[round_number - 1],
            how=how_it_was_won(tie),
            rule=how_ties_are_won(bracket.playoff),
            regular_deals=bracket.playoff.deals,
            games=games,
            faulters=_faulters,
            page=page,
            pages=pages,
        )

    def _pairings(self, title: str, pairings: Sequence[Pairing], **values: object) -> str:
        scored = [(*each, score_between(self.view.standings, each.first, each.second)) for each in pairings]
        return self._render("pairings.html", self._nested, title=title, pairings=scored, faulters=_faulters, **values)

    def _render(self, template: str, links: Links, **values: object) -> str:
        return render(template, self.view.standings.name, links, **self._on_every_page, **values)
