"""Which version of a house bot a league has played. `house_bots` says what is done with it."""

from msgspec import Struct

from arena.game.rules import RULE_KEYS, Rules
from arena.intake.bots import HOUSE, Bot, house_bots_and_starter
from arena.store.history import Terms


class Listing(Struct, frozen=True):
    """All that a tournament file says of a house bot, but for its name. This shape is stored."""

    house_bot: str  # the name of its file or folder, which house:balanced shares with house:champion
    params: str
    rules: Terms  # those off their defaults, so that a release which adds a rule undoes no pin


class Pin(Struct, frozen=True):
    """This shape is stored: add fields only with defaults."""

    listing: Listing
    hash: str


def listing_of(bot: Bot, rules: Rules) -> Listing | None:
    """Say how a bot is listed, if that is as house:NAME."""
    if bot.path or not bot.origin.startswith(HOUSE):
        return None
    name = bot.origin.removeprefix(HOUSE).partition("@")[0]
    path = house_bots_and_starter().get(name)
    return Listing(path.stem, bot.program.params, rules_off_default(rules)) if path else None


def rules_off_default(rules: Rules) -> Terms:
    defaults = Rules()
    return {key: getattr(rules, key) for key in RULE_KEYS if getattr(rules, key) != getattr(defaults, key)}
