"""The options of the game. One value carries them all, from the tournament file to the bots."""

from typing import Any, Literal, get_args

from arena.game.frozen_record import FrozenRecord

Ones = Literal["never", "halve", "highest", "plain", "lowest", "opening"]
ONES_OPTIONS: tuple[Ones, ...] = get_args(Ones)
FACES = range(1, 7)
MIN_SEATS, MAX_SEATS = 2, 8

# The choices of the options that `Rules` doesn't unpack to. Each one's default comes first.
LATER_OPTIONS: dict[str, tuple[Any, ...]] = {
    "opener": ("loser", "winner", "next"),
    "stakes": ("one", "difference"),
    "calza": (False, True),
    "palifico": (False, True),
    "foul": ("out", "die"),
}


class Rules(FrozenRecord):
    """Every option of the game. It unpacks to `dice`, `ones` and `spot_on`."""

    _fields = ("dice", "ones", "spot_on")

    dice: int = 5
    ones: Ones = "never"
    spot_on: bool = True
    opener: Literal["loser", "winner", "next"] = "loser"
    stakes: Literal["one", "difference"] = "one"
    calza: bool = False
    palifico: bool = False
    foul: Literal["out", "die"] = "out"

    @property
    def later(self) -> dict[str, Any]:
        """The later options that are off their defaults. Only those join a match's id, or `hello`."""
        return {key: getattr(self, key) for key in LATER_OPTIONS if getattr(self, key) != self._defaults[key]}

    @property
    def is_extended(self) -> bool:
        """Whether the protocol's lines say more than they do under the first rules."""
        return bool(self.later) or self.ones in ("lowest", "opening")

    def require_playable(self) -> None:
        for key, choices in {"ones": ONES_OPTIONS, **LATER_OPTIONS}.items():
            if getattr(self, key) not in choices:
                raise ValueError(f"{key} must be one of {', '.join(map(str, choices))}")
        if self.calza and not self.spot_on:
            raise ValueError("calza is a kind of spot on, so it needs spot_on")

    def ones_in_a_round(self, wild: bool) -> Ones:
        """How ones count and rank in a round. Whenever they lose their wildness, they are an ordinary lowest face."""
        return self.ones if wild else "plain"

    def stake(self, quantity: int, matches: int, hand: int) -> int:
        """The dice that the loser of a challenge gives up, from a hand of so many."""
        return min(max(abs(matches - quantity), 1), hand) if self.stakes == "difference" else 1

    def _asdict(self) -> dict[str, Any]:
        """Return the options as `hello` states them."""
        return super()._asdict() | self.later


RULE_KEYS = (*Rules._fields, *LATER_OPTIONS)
NAMED_RULES = {"perudo": Rules(ones="halve", calza=True, palifico=True)}
