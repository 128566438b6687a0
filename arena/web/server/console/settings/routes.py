"""Shows the settings, saves them, and says what the starter would earn under those that are typed."""

import contextlib
from collections.abc import Iterator

from flask import request
from markupsafe import Markup

from arena.config.tournament import Tournament
from arena.errors import ArenaError, ExamineTheMachine
from arena.league.remedies import EnterForeignBots, StartNextAssignment
from arena.operations.settings.draft import LONGEST_VALUE, draft_settings, read_settings
from arena.operations.settings.saving import Request, change_settings, require_writable
from arena.operations.settings.starter import StarterTrial
from arena.operations.settings.values import CHOICES, SETTINGS, BadSetting, Baseline, baselines_of, values_of
from arena.register.folder.contents import owner_file
from arena.store.remedies import RunFirst
from arena.web.server.console.routing import Console
from arena.web.server.console.settings import form
from arena.web.server.console.settings.starter_games import StarterGames
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Answer, BadField, Visit

_PAGE = "console/settings.html"


def add_routes(console: Console) -> None:
    games = StarterGames(console.live.paths)

    @console.page(f"/{_PAGE}", role="teacher")
    def show_settings(visit: Visit) -> str:
        _, tournament = read_settings(visit.league.paths)
        baselines = sorted(baselines_of(tournament), key=_weakest_first)
        values = values_of(tournament)
        keys = [*SETTINGS, *(bot.points_key for bot in baselines)]
        keys += [bot.plays_key for bot in baselines if bot.is_optional]
        return visit.render(
            "settings.html",
            owner_file=owner_file(visit.league.paths),
            is_first="first" in request.args,
            shown={key: values[key] for key in keys},
            deadline=tournament.deadline,
            baselines=baselines,
            settings=SETTINGS,
            choices=CHOICES,
            words=form,
            longest_value=LONGEST_VALUE,
            why_read_only=_why_read_only(visit),
            starter=_about_the_starter(visit, tournament, games, may_play=False),
        )

    @console.action("/console/settings/save", role="teacher")
    def save(visit: Visit) -> Answer:
        asked = form.read_request(visit)
        is_first = bool(visit.text("first"))
        with _beside_its_field():
            if not visit.is_accepted and _needs_a_preview(visit, asked, is_first=is_first):
                return visit.previewed(lambda: change_settings(visit.league, asked), "Save")
            notices = change_settings(visit.league, asked).notices
        return Answer(notices[:1], go_to="console/joining.html") if is_first else Answer(notices)

    @console.action("/console/settings/starter", role="teacher")
    def try_the_starter(visit: Visit) -> Answer:
        wanted = form.read_request(visit, leaving_out=("name", "deadline")).wanted
        tournament = draft_settings(visit.league.paths, wanted).new
        return Answer(html=_about_the_starter(visit, tournament, games, may_play=True))


def _needs_a_preview(visit: Visit, asked: Request, *, is_first: bool) -> bool:
    """A new league has no game or mark to lose, but a deadline that has passed is likely a slip."""
    if not asked.wanted:
        return False
    if not is_first or visit.live.view():
        return True
    deadline = draft_settings(visit.league.paths, asked.wanted).new.deadline
    return bool(deadline and deadline.has_passed)


@contextlib.contextmanager
def _beside_its_field() -> Iterator[None]:
    try:
        yield
    except BadSetting as error:
        is_about_the_zone = error.key == "deadline" and "is not a time zone" in str(error)
        raise BadField("zone" if is_about_the_zone else error.key, str(error)) from error


def _weakest_first(baseline: Baseline) -> int:
    order = list(form.HOUSE_BOTS)
    return order.index(baseline.name) if baseline.name in order else len(order)


def _why_read_only(visit: Visit) -> str | None:
    try:
        require_writable(visit.league.paths.file)
    except ArenaError as error:
        return visit.league.paths.without_folders(str(error))
    return None


def _about_the_starter(visit: Visit, tournament: Tournament, games: StarterGames, *, may_play: bool) -> Markup:
    try:
        trial = StarterTrial(visit.league, tournament)
        if may_play:
            games.ask_for(trial.rivals)
    except ArenaError as error:
        return visit.fragment("settings_starter.html", problem=visit.league.paths.without_folders(str(error)))
    is_played = all(meeting in games.showings for meeting in trial.rivals)
    mark = trial.mark(games.showings) if is_played else None
    return visit.fragment(
        "settings_starter.html",
        problem=None,
        scheme=trial.scheme,
        copies=trial.copies,
        mark=mark,
        seats=tournament.seats,
    )


@as_step.register
def _start_next_assignment(_: StartNextAssignment) -> Step:
    return Step("How to start the next assignment", f"{_PAGE}#beyond")


@as_step.register
def _enter_foreign_bots(_: EnterForeignBots) -> Step:
    return Step("How to let them play here", f"{_PAGE}#beyond")


@as_step.register
def _examine_the_machine(_: ExamineTheMachine) -> Step:
    return Step("How to find out what the machine lacks", f"{_PAGE}#beyond")


@as_step.register
def _run_first(_: RunFirst) -> Step:
    return Step("Finish the set-up, and play begins by itself", f"{_PAGE}?first")
