"""Games as the replay viewer loads them. They are scripts, because a page opened from a disk may not fetch data."""

from collections.abc import Iterable

import msgspec

from arena.game import Rules
from arena.store.games import PlayedGame
from arena.text import slug

# A game's script is named by the start of its id. On a static site, many games share one.
STATIC_ID_DIGITS = 2
ID_DIGITS = 12


def replay_script(games: Iterable[PlayedGame], rules: Rules) -> bytes:
    """A round is an array, in the order of the fields of `Round`."""
    shown = [{**vars(game), "slugs": list(map(slug, game.bots))} for game in games]
    return b"receiveGames(%b);\n" % msgspec.json.encode({"ones": rules.ones, "games": shown})
