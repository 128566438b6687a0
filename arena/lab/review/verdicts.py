"""What the test of a piece of advice measured, and what that makes of the advice."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

BALANCED = "house:balanced"  # It doesn't adapt and has few habits, so a gain against it is unlikely to be a trick.
_TOLERATED_FALL = 0.01
_TOLERATED_DOUBT = 0.15  # A test that leaves room for a greater fall was too short to show that there is no harm.

AdviceVerdict = Literal["sound", "untested", "unproven", "exploit", "harmful"]  # the best first


class Change(NamedTuple):
    """The shares of games won without and with the advice, and the 95% interval of the second less the first."""

    rival: str
    before: float
    after: float
    low: float
    high: float
    games: int  # each way

    @property
    def gain(self) -> float:
        return self.after - self.before

    @property
    def helps(self) -> bool:
        return self.low > 0

    @property
    def harms(self) -> bool:
        return self.high < 0

    @property
    def may_harm(self) -> bool:
        """A fall may be luck, but sound advice doesn't get the benefit of that doubt."""
        return self.harms or round(self.gain, 9) < -_TOLERATED_FALL or self.low < -_TOLERATED_DOUBT


def verdict_on(tested: Sequence[Change]) -> AdviceVerdict:
    helped = [each.rival for each in tested if each.helps]
    if not tested:
        return "untested"
    if any(each.harms for each in tested):
        return "exploit" if helped else "harmful"
    is_general = len(helped) > 1 or helped == [BALANCED] or _gains_without_its_best(tested)
    return "sound" if is_general and not any(each.may_harm for each in tested) else "unproven"


def _gains_without_its_best(tested: Sequence[Change]) -> bool:
    """Whether the gains add up to a clear one, leaving out the rival that it may exploit. Their luck is independent."""
    _, *others = sorted(tested, key=lambda each: each.gain, reverse=True)
    return sum(each.gain for each in others) > math.hypot(*(each.gain - each.low for each in others))
