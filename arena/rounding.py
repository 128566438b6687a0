"""Rounds figures so that they never say more, or less, than the exact ones do."""

from collections.abc import Sequence

_MOST_DIGITS = 9


def rounded(value: float, digits: int, *lines: float) -> float:
    """Round to so many digits, or to more if that would put the value on or over a line on which a verdict turns."""
    return round(value, _digits_needed(value, digits, lines)) + 0.0  # The sum turns -0.0 into 0.0.


def signed(value: float, digits: int, *lines: float) -> str:
    """Write a gap with its sign. It shows as 0, or as one of the `lines`, only if it is that."""
    digits = _digits_needed(value, digits, (0, *lines))
    return f"{round(value, digits) + 0.0:+.{digits}f}"


def percentage(share: float, digits: int = 1, *lines: float) -> str:
    """Write a share in percent. It shows as 0%, 100% or one of the shares in `lines` only if it is that."""
    in_percent = [100 * line for line in (0, 1, *lines)]
    return f"{100 * share:.{_digits_needed(100 * share, digits, in_percent)}f}%"


def chance_in_words(chance: float) -> str:
    """Write a chance in whole percent. Only a certainty shows as 0% or 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{chance:.0%}"


def _digits_needed(value: float, digits: int, lines: Sequence[float]) -> int:
    def sides(figure: float) -> list[tuple[bool, bool]]:
        return [(figure < line, figure > line) for line in lines]

    exact = sides(round(value, _MOST_DIGITS))  # Any further digits are the noise of floating point.
    while sides(round(value, digits)) != exact:
        digits += 1
    return digits
