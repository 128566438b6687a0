"""A league keeps the house bots that it has played. Otherwise an upgrade would replay games, and move a baseline."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from arena.game.rules import Rules
from arena.intake.bots import Bot, house_bots
from arena.intake.reading.snapshot import take_snapshot
from arena.store.migration import RELEASED_HOUSE_BOTS, pin_in_earlier_format
from arena.store.pins import listing_of
from arena.store.reader import Store


def as_pinned(bots: Iterable[Bot], rules: Rules, store: Store) -> list[Bot]:
    """Give each house:NAME among the bots the program that the league has played under its key.

    Under other rules or params it is today's: they replay its games anyway, and an earlier version may not know them.
    """
    return [_as_pinned(bot, rules, store) for bot in bots]


def _as_pinned(bot: Bot, rules: Rules, store: Store) -> Bot:
    listing = listing_of(bot, rules)
    if listing is None:
        return bot
    key = bot.identity.key
    pin = store.pins().get(key) if store.is_up_to_date else pin_in_earlier_format(store, key)
    if pin is None or pin.listing != listing or pin.hash == bot.identity.hash:
        return bot
    return replace(bot, program=store.program(pin.hash))


def is_house_bot(bot: Bot) -> bool:
    """Tell whether a listed bot is a house bot, or a copy of one, such as a new league has in its own folder."""
    return bot.path is None or bot.program.with_params("").content_hash() in _house_hashes(bot.program.is_folder)


@cache
def _house_hashes(is_folder: bool) -> set[str]:
    """List the hashes that a folder, or a single file, may share with a house bot. The folders are slow to read.

    The starter is left out, since it is any entrant's first version.
    """
    paths = {path for path in house_bots().values() if path.is_dir() == is_folder}
    today = {take_snapshot(path).content_hash() for path in paths}
    released = {content_hash for content_hash, name in RELEASED_HOUSE_BOTS.items() if name != "starter"}
    return today | released
