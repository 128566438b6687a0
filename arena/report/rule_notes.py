"""The rules that matter at one moment of a game, each short enough to stand beside the table on a phone."""

from arena.game import Bid, Ones, PlacedBid, Rules
from arena.game.bids import lowest_quantity
from arena.referee.records import Round
from arena.report.round_words import Cast, bid_in_words, calzas_in_words, dice_words, number_word
from arena.sdk import Turn

NO_BIDS_ON_ONES = "Ones are wild, and can't be bid."
_PALIFICO = "This is a palifico round: ones aren't wild, and only a player with one die may change the face."
_ONES_ARE_HIGHEST = "Ones rank above sixes."
_DIFFERENCE = "A challenge costs its loser as many dice as the bid is off by, and at least one."


def for_a_round(rules: Rules, *, wild: bool, palifico: bool) -> list[str]:
    """Say how a round differs from the league's others, if it does."""
    if palifico:
        return [_PALIFICO]
    if wild or rules.ones == "plain":
        return []
    return ["The round opened on ones, so they aren't wild."]


def for_a_raise(standing: PlacedBid, bid: PlacedBid, ones: Ones) -> list[str]:
    """Explain a raise to or from ones, where those don't rank as their number says."""
    if (standing.face == 1) == (bid.face == 1):
        return []
    if ones == "halve":
        return [_switch(Bid(standing.quantity, standing.face))]
    return [_ONES_ARE_HIGHEST] if ones == "highest" else []


def for_a_challenge(rules: Rules) -> list[str]:
    return [_DIFFERENCE] if rules.stakes == "difference" else []


def for_a_spot_on(rules: Rules, seat: int, calzas_left: int, cast: Cast) -> list[str]:
    """Say what a calza would win, and how many the seat has left."""
    if not rules.calza:
        return []
    left = f"{cast.who([seat], 'has')} {calzas_in_words(calzas_left)} left"
    if not calzas_left:
        return [f"{left}, so a right spot on costs all the others a die."]
    return [f"An exact calza wins a die back, up to {number_word(rules.dice)}, and a wrong one loses a die. {left}."]


def for_a_loss(played: Round, rules: Rules) -> list[str]:
    """Explain a cost that the usual rules wouldn't give."""
    if played.call == "challenge":
        return for_a_challenge(rules)
    if played.call == "fault" and rules.foul == "die":
        is_foul = played.faults[0].stage == "foul" if played.faults else played.dice_after()[played.caller] > 0
        if is_foul:
            return ["An illegal move costs one die, and ends the round."]
    return []


def for_a_turn(turn: Turn, calzas_left: int, cast: Cast) -> list[str]:
    """Say what limits a person's bids, and what their calls would cost."""
    notes = for_a_round(turn.rules, wild=turn.wild, palifico=turn.palifico)
    if turn.ones == "never":
        notes.append(NO_BIDS_ON_ONES)
    elif turn.ones == "halve":
        if len(turn.bids) > 1:  # A switch just before the turn has had no other moment to be explained.
            notes += for_a_raise(turn.bids[-2], turn.bids[-1], turn.ones)
        notes.append(_switch(turn.bid) if turn.bid else "Ones are wild, and can't be the opening bid.")
    elif turn.ones == "highest":
        notes.append(_ONES_ARE_HIGHEST)
    elif turn.ones == "opening" and not turn.bid:
        notes.append("If you open on ones, they aren't wild in this round.")
    if turn.bid:
        notes += for_a_challenge(turn.rules)
        notes += for_a_spot_on(turn.rules, turn.seat, calzas_left, cast)
    return notes


def _switch(standing: Bid) -> str:
    """Say what it takes to switch to ones from this bid, or back from them, where they are halved."""
    if standing.face == 1:
        least = number_word(lowest_quantity(standing, 2, "halve") or 0)
        return f"A switch from ones needs twice the quantity, plus one: {least} after {bid_in_words(standing)}."
    least = dice_words(lowest_quantity(standing, 1, "halve") or 0, 1)
    return f"A switch to ones needs half the quantity, rounded up: {least} after {bid_in_words(standing)}."
