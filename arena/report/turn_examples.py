"""Writes a seat's turns in a stored game as calls of the SDK's `Turn.example`, for a bot's own tests."""

from arena.game import Rules
from arena.game.rules import RULE_KEYS
from arena.referee.block import Conditions
from arena.referee.records import Round


def examples_in(played: Round, seat: int, conditions: Conditions) -> dict[int, str]:
    """Give the line of Python for each of a seat's turns in a round, by the number of bids before that turn."""
    turns = [position for position, bid in enumerate(played.bids) if bid.seat == seat]
    if _had_the_last_turn(played, seat):
        turns.append(len(played.bids))
    return {bids_before: _example(played, seat, bids_before, conditions) for bids_before in turns}


def _had_the_last_turn(played: Round, seat: int) -> bool:
    if played.call != "fault":
        return played.caller == seat
    # A bot that didn't start, or had forfeited, was never asked.
    return any(fault.seat == seat and fault.stage in ("turn", "foul") for fault in played.faults)


def _example(played: Round, seat: int, bids_before: int, conditions: Conditions) -> str:
    """Write one call, without the later arguments that would only repeat their defaults."""
    counts = [len(hand) for hand in played.hands]
    bids = [(bid.quantity, bid.face) for bid in played.bids[:bids_before]]
    arguments = [f"dice={list(played.hands[seat])}", f"counts={counts}", f"bids={bids}"]
    options = _options_off_their_defaults(conditions.rules)
    if options:
        arguments.append(f"rules=Rules({', '.join(options)})")
    if seat:
        arguments.append(f"seat={seat}")
    if played.palifico:
        arguments.append("palifico=True")
    limits = conditions.limits
    if limits.average_ms:
        # The bank isn't stored, so it is given as on a first turn.
        arguments.append(f"bank_ms={limits.move_ms + limits.average_ms}")
    return f"Turn.example({', '.join(arguments)})"


def _options_off_their_defaults(rules: Rules) -> list[str]:
    defaults = Rules()
    return [f"{key}={getattr(rules, key)!r}" for key in RULE_KEYS if getattr(rules, key) != getattr(defaults, key)]
