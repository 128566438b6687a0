"""Reads the ranges that `arena tune` is given with --vary."""

import math
from collections.abc import Sequence

from arena.config.params import checked_name, read_value
from arena.errors import ArenaError
from arena.lab.tuning.ranges import MOST_RANGES, Range

_EXAMPLE = "write --vary doubt=0.1:0.6 for a range, or --vary style=bold,shy for a choice"


def read_ranges(options: Sequence[str]) -> list[Range]:
    """Read word NAME=LOW:HIGH or NAME=A,B as a range."""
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
        return Range(name, choices=[read_value(name, word.strip()) for word in text.split(",")])
    ends = [read_value(name, word.strip()) for word in text.split(":")]
    if len(ends) != 2 or any(isinstance(end, bool | str) for end in ends):
        raise ArenaError(f"a range is two numbers; {_EXAMPLE}")
    low, high = map(float, ends)
    if not 0 < high - low < math.inf:
        raise ArenaError("a range must rise, from its first number to its second")
    if all(isinstance(end, int) for end in ends) and high - low > 1:  # 0:1 means a share.
        return Range(name, choices=range(int(low), int(high) + 1))
    return Range(name, low, high)
