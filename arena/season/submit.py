"""Enters a bot in a league, or takes it out."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from arena.author.check import CheckResult, check_bot
from arena.builds.cache import BuildCache
from arena.config.tournament import Tournament
from arena.entrants.bots import Bot, default_name, load_bot, name_key
from arena.entrants.lineup import listed_bots, refuse_crowded, refuse_holding_league
from arena.entrants.submitted import SubmittedBots, as_submitted, describe_stranded, stored_bytes
from arena.errors import ArenaError
from arena.schedule.schedule import refuse_oversized
from arena.store.reader import NotRunYet, open_results
from arena.text import listing


class LeagueFull(ArenaError):
    """With this bot, the league would be too large to run. The message has the organiser's remedy."""


class Submission(NamedTuple):
    check: CheckResult
    had_earlier_version: bool
    unchanged: bool = False
    league_size: int = 0

    def verdict(self) -> str:
        name = self.check.bot.name
        if not self.check.passed:
            return f"{name} was refused." + " Its previous version stays in the league." * self.had_earlier_version
        if self.unchanged:
            return f"{name} is already in the league, exactly like this."
        return f"{name} replaced its previous version." if self.had_earlier_version else f"{name} joined the league."


def submit_bot(
    bot: Bot,
    league: Tournament,
    *,
    sandboxed: bool = True,
    say: Callable[[str], None] = lambda _: None,
    confirm: Callable[[], object] = lambda: None,
) -> Submission:
    """Check the bot and, if it passes, store the very bytes that were checked.

    A check takes a while, so `confirm` is called after it. It raises if the bot may no longer be entered.
    """
    bot = as_submitted(bot)
    refuse_holding_league(bot.path, league.paths)
    listed = list(listed_bots(league))
    _refuse_name_among(listed, league, bot.name)
    with SubmittedBots(league.paths.submitted) as submitted:
        _require_room(bot, league, listed, submitted)
    check = check_bot(bot, league, sandboxed=sandboxed, say=say)
    confirm()
    with SubmittedBots(league.paths.submitted, create=check.passed) as submitted:
        earlier = submitted.find(bot.name)
        unchanged = earlier is not None and _is_stored_as(bot, earlier)
        if check.passed and not unchanged:
            _require_room(bot, league, listed, submitted)  # Another may have taken the last place meanwhile.
            if bot.program.language:  # so that the run needn't build it again
                BuildCache(league.paths.results, sandboxed=sandboxed).put(bot.program, check.program)
            submitted.put(bot)
        return Submission(check, earlier is not None, unchanged, len(listed) + len(submitted.paths()))


def _require_room(bot: Bot, league: Tournament, listed: list[Bot], submitted: SubmittedBots) -> None:
    earlier = submitted.find(bot.name)
    others = [path for path in submitted.paths() if path != earlier]
    count = len(listed) + len(others) + 1
    size = sum(len(file.data) for each in (bot, *listed) for file in each.program.files)
    try:
        refuse_crowded(league, count, size + sum(map(stored_bytes, others)))
        if earlier is None:  # A new version makes the schedule no longer.
            refuse_oversized(league, count)
    except ArenaError as error:
        raise LeagueFull(f"the league has no room for {bot.name}: {error}") from None


def refuse_after_deadline(league: Tournament) -> None:
    if league.deadline and league.deadline.has_passed:
        raise ArenaError(
            f"the deadline was {league.deadline.words}; to enter a bot all the same, marked late, add --late"
        )


def has_fixed_seed(league: Tournament) -> bool:
    """By its file, or by --seed in its last run."""
    if league.seed:
        return True
    try:
        with open_results(league.paths) as (_, schedule):
            return schedule.seed_source == "fixed"
    except NotRunYet:
        return False


def refuse_listed_name(league: Tournament, name: str) -> None:
    _refuse_name_among(listed_bots(league), league, name)


def _refuse_name_among(bots: Iterable[Bot], league: Tournament, name: str) -> None:
    for listed in bots:
        if name_key(listed.name) == name_key(name):
            raise ArenaError(
                f"the name '{listed.name}' belongs to a bot that {league.paths.file.name} lists; use another"
            )


def _is_stored_as(bot: Bot, path: Path) -> bool:
    try:
        return load_bot(path).identity == bot.identity
    except ArenaError:  # It has been spoilt by hand, which is a good reason to replace it.
        return False


def withdraw_bot(league: Tournament, name: str) -> Path:
    """Returns where the bot's files now are."""
    with SubmittedBots(league.paths.submitted) as submitted:
        if path := submitted.find(name):
            return submitted.retire(path)
        names = [default_name(path) for path in submitted.paths()]
    if any(name_key(listed.name) == name_key(name) for listed in listed_bots(league)):
        raise ArenaError(f"'{name}' was not submitted: it is listed in {league.paths.file}, so take it out there")
    others = f"{'is' if len(names) == 1 else 'are'} {listing(names) or 'none'}"
    stranded = describe_stranded(league.paths)
    raise ArenaError(f"no submitted bot is named '{name}'; there {others}{stranded and '. '}{stranded}")
