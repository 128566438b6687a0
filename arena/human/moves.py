"""Tells a person which rule a move of theirs would break."""

from arena.game import Bid, IllegalMove
from arena.game.bids import checked_bid
from arena.game.state import must_keep_the_face
from arena.protocol import Move
from arena.sdk import Turn


def broken_rule(move: Move, turn: Turn) -> str | None:
    """Name the rule that a move breaks, or return None if it is legal."""
    if isinstance(move, Bid):
        try:
            checked_bid(*move, turn.bid, turn.total, turn.ones, must_keep_the_face(turn.palifico, len(turn.dice)))
        except IllegalMove as broken:
            return str(broken)
    elif move == "spot_on" and not turn.rules.spot_on:
        return "spot on is switched off in these rules"
    elif not turn.bid:
        return "you open the round, so there is no bid to call"
    return None
