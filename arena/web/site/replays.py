"""Games as the replay viewer loads them. They are scripts, because a page opened from a disk may not fetch data."""

from collections.abc import Container, Iterable, Mapping

import msgspec

from arena.game import Rules
from arena.store.games import PlayedGame
from arena.text import slug

# A game's script is named by the start of its id. On a static site, many games share one.
STATIC_ID_DIGITS = 2
ID_DIGITS = 12


def replay_script(
    games: Iterable[PlayedGame],
    rules: Rules,
    own_rules: Mapping[str, Rules] | None = None,
    departed: Container[str] = (),
) -> bytes:
    """A round is an array, in the order of the fields of `Round`.

    A league may change after its playoff. So a game may have `own_rules`, by its id, and a `departed` bot has no page.
    """
    shown = []
    for game in games:
        shown.append({**vars(game), "slugs": [None if name in departed else slug(name) for name in game.bots]})
        if own_rules and game.id in own_rules:
            shown[-1]["ones"] = own_rules[game.id].ones
    return b"receiveGames(%b);\n" % msgspec.json.encode({"ones": rules.ones, "games": shown})
