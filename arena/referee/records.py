"""What a played block leaves behind. These shapes are stored: add fields only at the end, with defaults."""

from operator import add
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import astuple

from arena.game import Call, Ones, PlacedBid, Rules
from arena.game.state import dice_after, must_keep_the_face

FaultKind = Literal["start", "crash", "timeout", "memory", "protocol", "illegal"]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)


class Fault(Struct, frozen=True, array_like=True):
    """`detail` is the referee's fixed wording. `stage` says whether the bot was starting, moving, or not asked.

    A `foul` is an illegal move that cost only a die.
    """

    seat: int
    kind: FaultKind
    detail: str
    stage: Literal["start", "turn", "forfeit", "foul"]


class Round(Struct, array_like=True, gc=False, omit_defaults=True):
    """The last three fields are set only under extended rules. Read them through the methods."""

    hands: list[tuple[int, ...]]
    bids: list[PlacedBid]
    call: Call
    caller: int
    count: int | None
    losers: list[int]
    faults: tuple[Fault, ...] = ()
    counts: list[int] | None = None
    wild: bool = True
    palifico: bool = False

    def dice_after(self) -> list[int]:
        return self.counts or dice_after(self.hands, self.call, self.losers)

    def dice_lost(self) -> list[int]:
        """By seat. A die that was won back is -1."""
        return [len(hand) - left for hand, left in zip(self.hands, self.dice_after(), strict=True)]

    def ones(self, rules: Rules) -> Ones:
        """How ones counted and ranked in it."""
        return rules.ones_in_a_round(self.wild)

    def keeps_face(self, seat: int) -> bool:
        return must_keep_the_face(self.palifico, len(self.hands[seat]))

    def as_dict(self) -> dict[str, Any]:
        bids = [{"seat": seat, "quantity": quantity, "face": face} for seat, quantity, face in self.bids]
        ending = {"call": self.call, "caller": self.caller, "count": self.count, "losers": self.losers}
        shown: dict[str, Any] = {"hands": [list(hand) for hand in self.hands], "bids": bids, **ending}
        if self.counts:
            shown |= {"counts": self.counts, "wild": self.wild, "palifico": self.palifico}
        if self.faults:
            shown["fault"] = {"kind": self.faults[0].kind, "detail": self.faults[0].detail}
        if len(self.faults) > 1:
            shown["faults"] = [{"seat": each.seat, "kind": each.kind, "detail": each.detail} for each in self.faults]
        return shown


class Record(Struct, array_like=True, gc=False):
    """One game. `places` goes by seat."""

    deal: int
    leg: int
    rounds: list[Round]
    places: list[int]

    @property
    def rated(self) -> bool:
        """False if no bot could start, so that all share one place."""
        return max(self.places) > 1

    @property
    def faults(self) -> list[Fault]:
        """One for each seat that faulted: its last, if fouls cost only a die."""
        return [*{fault.seat: fault for each in self.rounds for fault in each.faults}.values()]


class Incident(Struct, omit_defaults=True):
    """The evidence behind a fault. It holds a bot's own words, so it is for the organiser and that bot's author."""

    deal: int
    kind: FaultKind
    detail: str
    sent: str
    received: str
    log: str
    exit_status: int | None
    stack: str | None = None  # its calls when it was stopped. Only a check or a try asks for them.


class Notes(Struct):
    """How one bot ran in one leg. Private like an Incident, and different from run to run."""

    bot: int  # its position in the block's `bots`
    leg: int
    moves: int = 0
    cpu_ns: int = 0
    slowest_ns: int = 0
    start_ns: int = 0
    peak_memory: int = 0
    log: str = ""
    incidents: list[Incident] = []
    asleep_ns: int = 0  # on its turns
    wants_events: bool = True


class StartFailure(Struct, frozen=True):
    """How a bot's every start ends, once that is known. Its games then get these faults without its being started."""

    kind: FaultKind
    detail: str
    log: str = ""
    received: str = ""


class Pace(Struct):
    """The time that one bot has taken, as a run measures it to plan by. Paces add up."""

    legs: int = 0
    games: int = 0
    moves: int = 0
    starts: int = 0  # those that ended in its being ready
    start_seconds: float = 0.0
    move_seconds: float = 0.0  # CPU time and sleep

    def __add__(self, other: "Pace") -> "Pace":
        return Pace(*map(add, astuple(self), astuple(other)))
