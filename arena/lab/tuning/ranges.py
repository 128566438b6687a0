"""The values that a param may take in a search. The optimiser sees each range as running from 0 to 1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.config.params import Param, checked_name, read_value, value_as_text
from arena.errors import ArenaError
from arena.text import listing

MOST_RANGES = 12
_EXAMPLE = "write --vary doubt=0.1:0.6 for a range, or --vary style=bold,shy for a choice"


class Range(NamedTuple):
    name: str
    low: float = 0
    high: float = 0
    choices: Sequence[Param] = ()  # Whole numbers are choices too.

    def at(self, position: float) -> Param:
        position = min(max(position, 0.0), 1.0)
        if self.choices:
            return self.choices[min(int(position * len(self.choices)), len(self.choices) - 1)]
        decimals = 3 - math.floor(math.log10(self.high - self.low))  # finer than games could tell, and short to type
        return min(max(round(self.low + position * (self.high - self.low), decimals), self.low), self.high)

    def __str__(self) -> str:
        if isinstance(self.choices, range):
            return f"{self.name}, a whole number from {self.choices[0]} to {self.choices[-1]}"
        if self.choices:
            return f"{self.name}, one of {listing(list(map(value_as_text, self.choices)))}"
        return f"{self.name} from {self.low:g} to {self.high:g}"


def read_ranges(options: Sequence[str]) -> list[Range]:
    ranges: dict[str, Range] = {}
    for option in options:
        name, _, values = (part.strip() for part in option.partition("="))
        try:
            ranges[name] = _read(checked_name(name, ranges), values)
        except ArenaError as error:
            raise ArenaError(f"--vary {option}: {error}") from None
    if len(ranges) > MOST_RANGES:
        raise ArenaError(f"games are too noisy to tune more than {MOST_RANGES} params at once; six is plenty")
    return list(ranges.values())


def _read(name: str, text: str) -> Range:
    if "=" in text:
        raise ArenaError("give each param a --vary of its own")
    if ":" not in text:
        if "," not in text:
            raise ArenaError(_EXAMPLE)
        return Range(name, choices=[read_value(name, each.strip()) for each in text.split(",")])
    ends = [read_value(name, each.strip()) for each in text.split(":")]
    if len(ends) != 2 or any(isinstance(end, bool | str) for end in ends):
        raise ArenaError(f"a range is two numbers; {_EXAMPLE}")
    low, high = map(float, ends)
    if not 0 < high - low < math.inf:
        raise ArenaError("a range must rise, from its first number to its second")
    if all(isinstance(end, int) for end in ends) and high - low > 1:  # 0:1 means a share.
        return Range(name, choices=range(int(low), int(high) + 1))
    return Range(name, low, high)
