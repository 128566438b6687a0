"""The words that `game_view` tells a round in."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.game import Bid, PlacedBid, Rules
from arena.game.bids import ones_are_wild_for
from arena.referee.records import Fault, Round
from arena.text import listing

NUMBERS = (  # noqa: SIM905 (a list would take a line for each)
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
).split()
_FAULTS = {
    "start": "a failed start",
    "crash": "a crash",
    "timeout": "a timeout",
    "memory": "too much memory",
    "protocol": "a protocol error",
    "illegal": "an illegal move",
}
_FAULT_LABELS = {
    "start": "Didn't start",
    "crash": "Crashed",
    "timeout": "Too slow",
    "memory": "Out of memory",
    "protocol": "Garbled answer",
    "illegal": "Illegal move",
}
_WITH_YOU = {"is": "are", "has": "have"}  # Other verbs only drop their s.


class Cast(NamedTuple):
    """The players' names, by seat. `you` is the seat of a person who is addressed."""

    names: Sequence[str]
    you: int | None = None

    def listed(self, seats: Sequence[int], *, starts: bool = True) -> str:
        """Name these seats, at the start of a sentence or inside one."""
        return listing(["you" if seat == self.you and not starts else self.names[seat] for seat in seats])

    def verb(self, seats: Sequence[int], verb: str) -> str:
        """Make a verb such as 'bids' agree with these seats."""
        if len(seats) > 1 or seats[0] == self.you:
            return _WITH_YOU.get(verb, verb.removesuffix("s"))
        return verb

    def who(self, seats: Sequence[int], verb: str, *, starts: bool = True) -> str:
        """Give a subject and its verb: 'ann bids', but 'You bid'."""
        return f"{self.listed(seats, starts=starts)} {self.verb(seats, verb)}"


def number_word(number: int) -> str:
    return NUMBERS[number] if number < len(NUMBERS) else str(number)


def dice_words(quantity: int, face: int) -> str:
    """'three 4s': the quantity in words, so that it can't be taken for the face."""
    return f"{number_word(quantity) if quantity else 'no'} {face}{'' if quantity == 1 else 's'}"


def bid_in_words(bid: Bid | PlacedBid) -> str:
    return dice_words(bid.quantity, bid.face)


def dice_count(dice: int) -> str:
    return "1 die" if dice == 1 else f"{dice} dice"


def calzas_in_words(calzas: int) -> str:
    return f"{number_word(calzas) if calzas else 'no'} {'calzas' if calzas > 1 else 'calza'}"


def fault_label(fault: Fault) -> str:
    return "Forfeits" if fault.stage == "forfeit" else _FAULT_LABELS[fault.kind]


def why_it_opens(opener: int, before: Round, rules: Rules, cast: Cast) -> str:
    """Give the words that follow 'ann opens', in the round after this one. A palifico round has its own reason."""
    if before.call == "fault":
        return ", after the illegal move" if opener == before.caller else ""
    if rules.opener == "next":
        return ", as the players take turns to"
    if rules.opener == "winner":
        return ", having won the last round"
    if not before.losers:
        return ", after a right calza"
    loser = before.caller if before.caller in before.losers else before.bids[-1].seat
    if opener == loser:
        return ", having lost the last round"
    return f", as {cast.who([loser], 'is', starts=False)} out"


def how_it_ended(played: Round, cast: Cast, rules: Rules, calzas_left: int) -> str:
    """Say who called, what was counted and why, and whose dice it cost. `calzas_left` is the caller's, afterwards.

    It is one line, or one for each of several faults.
    """
    after = played.dice_after()
    out = [seat for seat in played.losers if not after[seat]]
    who_is_out = f" {cast.who(out, 'is')} out." if out else ""
    if played.faults:
        told = "\n".join(f"{cast.names[fault.seat]} {_fault(fault)}" for fault in played.faults)
        return told + who_is_out if played.faults[0].stage == "foul" else told
    if played.call == "fault":  # The protocol doesn't tell the other players what a fault was.
        if out:
            return f"{cast.who(played.losers, 'faults')}.{who_is_out}"
        return f"{cast.who(played.losers, 'loses')} a die for an illegal move."

    caller = [played.caller]
    is_right = played.caller not in played.losers
    if played.call == "challenge":
        call = cast.who(caller, "challenges")
        verdict = f"The bid is {'false' if is_right else 'true'}"
    else:
        is_calza = calzas_left > 0 or not played.losers
        call = f"{cast.who(caller, 'says')} {'calza' if is_calza else 'spot on'} to"
        verdict = f"The call is {'right' if is_right else 'wrong'}"
    cost = _loss(played, cast, rules) if played.losers else _gain(played, cast, calzas_left)
    counted = f"{call} {bid_in_words(played.bids[-1])}, and the table holds {_count(played, rules)}."
    return f"{counted} {verdict}, {cost}.{who_is_out}"


def _loss(played: Round, cast: Cast, rules: Rules) -> str:
    lost = played.dice_lost()[played.losers[0]]
    is_right = played.caller not in played.losers
    cost = f"so {cast.who(played.losers, 'loses', starts=False)} "
    if lost > 1:
        gap = number_word(abs((played.count or 0) - played.bids[-1].quantity))
        return f"with {gap} {'too few' if is_right else 'to spare'}, {cost}{number_word(lost)} dice"
    cost += "a die each" if len(played.losers) > 1 else "a die"
    if rules.calza and played.call == "spot_on" and is_right:
        return f"but {cast.who([played.caller], 'has', starts=False)} no calza left, {cost}"
    return cost


def _gain(played: Round, cast: Cast, calzas_left: int) -> str:
    caller = [played.caller]
    left = f"{calzas_in_words(calzas_left)} left"
    if played.dice_lost()[played.caller]:
        return f"so {cast.who(caller, 'wins', starts=False)} a die back, with {left}"
    return f"but {cast.who(caller, 'has', starts=False)} no die to win back, and {left}"


def _count(played: Round, rules: Rules) -> str:
    face, ones = played.bids[-1].face, sum(hand.count(1) for hand in played.hands)
    count = dice_words(played.count or 0, face)
    if ones and ones_are_wild_for(face, played.ones(rules)):
        return f"{count}, counting {dice_words(ones, 1)} as wild"
    if ones and ones_are_wild_for(face, rules.ones):
        return (
            f"{count}, as ones aren't wild in {'a palifico round' if played.palifico else 'a round that opens on them'}"
        )
    return count


def _fault(fault: Fault) -> str:
    """A bot that forfeits wasn't asked to play. Its fault's kind is that of its last one in an earlier game."""
    cost = {"forfeit": "forfeits after", "foul": "loses a die for"}.get(fault.stage, "is out for")
    return f"{cost} {_FAULTS[fault.kind]}: {fault.detail}."
