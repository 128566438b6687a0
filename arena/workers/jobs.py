"""What workers are asked to do, and what they report: the same on this machine and on a cluster."""

from typing import Protocol

from msgspec import Struct

from arena.referee.block import Block
from arena.referee.records import Pace, StartFailure


class Job(Struct, frozen=True):
    """Play these legs of a block. Or, with `trial_of`, only find out whether that one of its bots can start."""

    id: int
    block: Block
    legs: tuple[int, ...]
    known_failures: dict[str, StartFailure] = {}  # by content hash
    trial_of: int | None = None
    is_sample: bool = False  # Only its pace is wanted.

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys of the bots that it names when it is put in words."""
        if self.trial_of is not None:
            return (self.block.bots[self.trial_of].key,)
        return tuple(bot.key for bot in self.block.bots)

    def __str__(self) -> str:
        if self.trial_of is not None:
            return f"a trial start of {self.block.bots[self.trial_of].name}"
        legs = f", leg {self.legs[0]}" if len(self.legs) < self.block.seats else ""
        return f"a sample of {self.block}" if self.is_sample else f"{self.block}{legs}"


class Progress(Struct, frozen=True, tag=True):
    job: int
    games: int
    seconds: float  # that it has been playing
    paces: list[Pace]  # of each of the block's bots


class Played(Struct, frozen=True, tag=True):
    """`packed` is a PackedBlock. For only some of a block's legs, it has no tally."""

    progress: Progress
    packed: tuple[bytes, bytes, bytes]

    @property
    def job(self) -> int:
        return self.progress.job


class Tried(Struct, frozen=True, tag=True):
    job: int
    failure: StartFailure | None


class Spoilt(Struct, frozen=True, tag=True):
    """The host failed, and the job must be done again."""

    job: int
    cause: str


class Stopped(Struct, frozen=True, tag=True):
    job: int


JobOutcome = Played | Tried | Spoilt | Stopped
News = Progress | JobOutcome


class Workers(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs should be under way at once."""

    @property
    def cores(self) -> int:
        """How many of those really play at once."""

    def start(self, job: Job) -> None: ...

    def stop(self, job: Job) -> None:
        """Call it off. There is no more news of it."""

    def pause(self, job: Job) -> bool:
        """Free its slot, and keep what it has played. Returns False, having done nothing, if that can't be done."""

    def resume(self, job: Job) -> None: ...

    def wait(self, seconds: float) -> list[News]:
        """Returns as soon as there is news."""
