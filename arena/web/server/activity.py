"""Which version of each bot is in what state, from its upload to its rating."""

from typing import Literal, NamedTuple

from arena.events import Progressed
from arena.intake.bots import name_key
from arena.referee.block import Identity
from arena.web.site.view import LeagueView

VersionState = Literal["checking", "waiting", "playing"]


class Activity(NamedTuple):
    """A version that isn't fully rated yet."""

    name: str
    version: int | None  # None while it is being checked
    state: VersionState
    place: int | None  # among those that wait for a check, or to play
    version_shown: int | None  # the one that the standings hold, if it is another


def activities(
    view: LeagueView | None,
    being_checked: list[tuple[str, int]],
    entered: list[tuple[Identity, int]],
    progress: Progressed | None,
) -> list[Activity]:
    """Uploads come with their places in the queue. The `entered` versions come with their numbers."""
    planned = {name_key(bot.name): bot for bot in view.schedule.bots} if view else {}

    def shown(name: str) -> int | None:
        return version_number(view, planned[name_key(name)]) if view and name_key(name) in planned else None

    found = [Activity(name, None, "checking", place, shown(name)) for name, place in being_checked]
    playing, in_turn = (progress.bots_playing, progress.bots_waiting) if progress else ([], [])
    in_schedule = {bot.as_stored() for bot in planned.values()}
    unplanned = {bot: number for bot, number in entered if bot.as_stored() not in in_schedule}
    replaced = {name_key(bot.name) for bot in unplanned}
    unfinished = [
        bot
        for key, bot in planned.items()
        if view and key not in replaced and view.has_games_left(view.by_name[bot.name])
    ]
    found += [Activity(bot.name, shown(bot.name), "playing", None, None) for bot in unfinished if bot.name in playing]
    turn = {name: place for place, name in enumerate(in_turn)}
    waiting = sorted(
        (bot for bot in unfinished if bot.name not in playing), key=lambda bot: turn.get(bot.name, len(turn))
    )
    for place, bot in enumerate([*waiting, *unplanned], 1):
        version, older = (unplanned[bot], shown(bot.name)) if bot in unplanned else (shown(bot.name), None)
        found.append(Activity(bot.name, version, "waiting", place, older))
    return found


def version_number(view: LeagueView, bot: Identity) -> int | None:
    return next((each.number for each in view.versions.get(name_key(bot.name), []) if each.hash == bot.hash), None)


def in_words(activity: Activity) -> str:
    name, version, state, place, shown = activity
    older = f" The results shown are those of version {shown}." if shown else ""
    if state == "checking":
        ahead = "is being checked" if place == 1 else f"is number {place} in the queue for a check"
        return f"A new version of {name} {ahead}.{older}"
    now = "is playing" if state == "playing" else f"is waiting to play, number {place} in the queue"
    return f"Version {version} of {name} {now}.{older}"
