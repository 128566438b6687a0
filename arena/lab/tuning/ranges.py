"""The values that a param may take in a search. The optimiser sees each range as running from 0 to 1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.config.params import Param, value_as_text
from arena.text import listing

MOST_RANGES = 12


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
