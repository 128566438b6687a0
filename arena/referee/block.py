"""The self-contained description of a block, and all that follows from it: dice, seating, seeds and game ids."""

import json
from collections.abc import Iterator
from functools import cached_property, lru_cache
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import asdict, force_setattr

from arena import protocol
from arena.errors import ArenaError
from arena.game import Rules, dice, seating

BLOCK_DEALS = 100
_FORMAT_1_SETTINGS = {"seed", "sandboxed", "dice_version", "rules", "limits"}
_FORMAT_1_SETTINGS |= {"move_ms", "start_ms", "memory_mb"}


class Limits(Struct, frozen=True):
    move_ms: int = 1000
    start_ms: int = 10_000
    memory_mb: int = 512
    average_ms: int | None = None  # what each turn adds to a bot's time bank


class Conditions(Struct, frozen=True):
    """Games count together only if all of this is the same. A field added here, or to its parts, needs a default."""

    seed: str
    rules: Rules
    limits: Limits
    sandboxed: bool
    dice_version: int = 1
    first_bot_on_trial: bool = False  # It has no part in the dice, so that others can be tried in its place.
    later_rules: tuple[tuple[str, str | bool], ...] = ()  # `rules` is stored as just its first three options.

    def __post_init__(self) -> None:
        if later := self.rules.later or dict(self.later_rules):
            force_setattr(self, "rules", self.rules._replace(**later))
            force_setattr(self, "later_rules", tuple(later.items()))

    def __repr__(self) -> str:  # keeps the seed out of logs and notebooks
        return f"Conditions({self.rules}, {self.limits}, sandboxed={self.sandboxed})"


class Identity(Struct, frozen=True, omit_defaults=True):
    """A bot's identity: its name and the hash of its snapshot."""

    name: str
    hash: str
    first_name: str | None = None  # its key, if that isn't its name

    @property
    def key(self) -> str:
        """What its dice and its stored games go by. It outlasts a rename."""
        return self.first_name or self.name

    def as_stored(self) -> "Identity":
        return Identity(self.key, self.hash)


def block_sizes(deals: int) -> Iterator[tuple[int, int]]:
    """The number and size of each block of a match of this many deals."""
    for number, first in enumerate(range(0, deals, BLOCK_DEALS)):
        yield number, min(BLOCK_DEALS, deals - first)


def match_key(conditions: Conditions, bots: tuple[Identity, ...]) -> bytes:
    if not 1 <= conditions.dice_version <= dice.NEWEST_VERSION:
        raise ArenaError(f"these dice are of version {conditions.dice_version}, which needs a newer Arena")
    rules, limits = conditions.rules, conditions.limits
    description: list[object] = [
        conditions.dice_version,
        conditions.sandboxed,
        [rules.dice, rules.ones, rules.spot_on],
        [limits.move_ms, limits.start_ms, limits.memory_mb],
        [[bot.key, bot.hash] for bot in bots],
    ]
    if later := _later_settings(conditions):
        description.append(later)
    return dice.match_key(conditions.seed, json.dumps(description, sort_keys=True).encode())


@lru_cache(maxsize=16)
def _later_settings(conditions: Conditions) -> dict[str, object]:
    """The settings that format 1 didn't have. Each counts only off its default, so stored matches keep their ids."""
    defaults = Conditions(conditions.seed, Rules(), Limits(), conditions.sandboxed)
    ours, theirs = (asdict(each) | asdict(each.limits) for each in (conditions, defaults))
    return {name: value for name, value in ours.items() if name not in _FORMAT_1_SETTINGS and value != theirs[name]}


def match_id(key: bytes) -> str:
    """A public name for a match, which tells nothing of its dice."""
    return dice.derive(key, "id")[:10].hex()


def block_prefix(match: str, number: int) -> str:
    """The games of a block share the start of their ids, so that a search by id can skip most blocks."""
    return blake2b(f"{match} {number}".encode(), digest_size=1).hexdigest()


def game_id(match: str, deal: int, leg: int) -> str:
    rest = blake2b(f"{match} {deal} {leg}".encode(), digest_size=5).hexdigest()
    return block_prefix(match, deal // BLOCK_DEALS) + rest


class Block(Struct, frozen=True, dict=True):
    """`size` deals of a match, from deal 100 * `number`, in all their legs."""

    conditions: Conditions
    bots: tuple[Identity, ...]
    number: int
    size: int
    sealed_key: bytes | None = None  # if one of its bots has been erased, so that the key can't be worked out

    @cached_property
    def key(self) -> bytes:
        """From which the dice, the seatings and the bots' seeds follow."""
        bots = self.bots[1:] if self.conditions.first_bot_on_trial else self.bots
        return self.sealed_key or match_key(self.conditions, bots)

    @cached_property
    def match(self) -> str:
        return match_id(self.sealed_key or match_key(self.conditions, self.bots))

    @property
    def seats(self) -> int:
        return len(self.bots)

    @property
    def deals(self) -> range:
        return range(self.number * BLOCK_DEALS, self.number * BLOCK_DEALS + self.size)

    @property
    def games(self) -> int:
        return self.size * self.seats

    @cached_property
    def seatings(self) -> list[list[int]]:
        """For each leg, the position in `bots` of each seat's bot."""
        return seating.seatings(self.key, self.number, self.seats, self.conditions.dice_version)

    def hello(self, seat: int, restart: int) -> bytes:
        seed = dice.bot_seed(self.key, self.number, seat, restart)
        limits = self.conditions.limits
        return protocol.hello(seat, self.seats, self.conditions.rules, limits.move_ms, seed, limits.average_ms)

    def __repr__(self) -> str:  # keeps a sealed key out of logs
        return f"block {self.number} of {' v '.join(bot.name for bot in self.bots)}"
