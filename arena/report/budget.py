"""The cost of reading stored moves, in games of two seats, so that a view takes as long however large the league is."""

from arena.schedule.schedule import Schedule


def game_cost(schedule: Schedule) -> float:
    """A game of n seats has about n²/4 times the moves."""
    return schedule.seats**2 / 4


def block_cost(schedule: Schedule) -> float:
    """A block is unpacked whole, even for one game."""
    return schedule.games_a_leg * schedule.seats * game_cost(schedule)


def clamp(value: float, least: int, most: int) -> int:
    return max(least, min(int(value), most))
