"""A league keeps the house bots that it began with. Otherwise an upgrade would replay games, and move a baseline."""

from dataclasses import replace

from arena.config.tournament import Tournament
from arena.intake.bots import HOUSE, Bot, name_key
from arena.store.reader import Store, last_setup

# The hashes, without params, of house bots that have changed since they were released.
_CHAMPIONS = {"2642e7e11850fca739d118e1872e7287149bf44d79c0de828609ce7a3249552b"}
EARLIER_HASHES = {
    "balanced": _CHAMPIONS,
    "champion": _CHAMPIONS,
    "raw": {"ebea31ff0c99901c90d7aaaaf4855f336ba00a07fdc200e851fb0a47d0d3dec0"},
    "reader": {"9ac2d344e4bf74c81d08ac962fda7ee59987184c9ebe3c4b8295b1b761065bd9"},
}


def as_it_last_played(bot: Bot, league: Tournament) -> Bot:
    """New rules replay everything anyway, and the earlier version may not know them."""
    earlier = None if bot.path else EARLIER_HASHES.get(bot.origin.removeprefix(HOUSE).partition("@")[0])
    if not earlier or not (setup := last_setup(league.paths.results)) or setup.conditions.rules != league.rules:
        return bot
    with Store(league.paths.results) as store:
        versions = store.versions().get(name_key(bot.name))
        if not versions or bot.identity.hash in [each.hash for each in versions]:
            return bot
        program = store.program(versions[-1].hash)
    is_same_bot = program.params == bot.program.params and program.with_params("").content_hash() in earlier
    return replace(bot, program=program) if is_same_bot else bot
