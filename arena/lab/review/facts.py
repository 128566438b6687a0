"""How each fact that advice can depend on is said, in words and in code, and which conditions on it are tried."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena.referee.advice import Condition


class Fact(NamedTuple):
    """The words are for a high value and a low one, or for yes and no.

    `python` works it out from the SDK's `turn`, and `javascript` from the names that `code.py` defines.
    """

    kind: Literal["count", "odds", "flag"]
    high: str
    low: str
    python: str
    javascript: str


def _count(words: str, python: str, javascript: str) -> Fact:
    return Fact("count", words.format("{} or more"), words.format("at most {}"), python, javascript)


def _odds(words: str, python: str, javascript: str) -> Fact:
    return Fact("odds", words.format("at least {:.0%}"), words.format("under {:.0%}"), python, javascript)


_RAISE_ODDS = "max(map(turn.chance, turn.raises), default=0)"

# In the order of `Known`. Of two facts that serve equally well, advice uses the earlier.
FACTS = {
    "held": _count("you hold {} of the face bid", "turn.held(turn.bid.face)", "held(bid.face)"),
    "needed": _count(
        "the bid needs {} of the other players' dice",
        "turn.bid.quantity - turn.held(turn.bid.face)",
        "bid.quantity - held(bid.face)",
    ),
    "odds": _odds("the bid is {} likely", "turn.chance(turn.bid)", "chance(bid)"),
    "exact_odds": _odds("the bid is {} likely to be exact", "turn.chance_exact(turn.bid)", "chance(bid, true)"),
    "raise_odds": _odds("your likeliest raise is {} likely", _RAISE_ODDS, "(best ? chance(best) : 0)"),
    "raise_is_safer": Fact(
        "flag",
        "your likeliest raise has better odds than a challenge",
        "no raise has better odds than a challenge",
        f"{_RAISE_ODDS} > 1 - turn.chance(turn.bid)",
        "(best ? chance(best) : 0) > 1 - chance(bid)",
    ),
    "spot_on_is_safer": Fact(
        "flag",
        "spot on has better odds than a challenge",
        "spot on has no better odds than a challenge",
        "turn.chance_exact(turn.bid) > 1 - turn.chance(turn.bid)",
        "chance(bid, true) > 1 - chance(bid)",
    ),
    "own_dice": _count("you have {} of your dice left", "len(turn.dice)", "turn.dice.length"),
    "total_dice": _count("there are {} dice in play", "turn.total", "total"),
    "bids": _count("the number of bids so far is {}", "len(turn.bids)", "turn.bids.length"),
    "repeated": Fact(
        "flag",
        "the bidder has bid that face before in the round",
        "the bidder hasn't bid that face before in the round",
        "any(past.seat == turn.bids[-1].seat and past.face == turn.bid.face for past in turn.bids[:-1])",
        "turn.bids.slice(0, -1).some((past) => past.seat === bid.seat && past.face === bid.face)",
    ),
    "own_face": Fact(
        "flag",
        "you have bid that face in the round",
        "you haven't bid that face in the round",
        "any(past.seat == turn.seat and past.face == turn.bid.face for past in turn.bids)",
        "turn.bids.some((past) => past.seat === turn.seat && past.face === bid.face)",
    ),
}


def condition_in_words(condition: Condition) -> str:
    fact, (_, value) = FACTS[condition.fact], comparison(condition)
    if condition.fact == "held" and not value:
        return "you hold none of the face bid"
    if condition.fact == "needed" and not value:
        return "your own dice make the bid true"
    return (fact.high if condition.at_least else fact.low).format(value)


def comparison(condition: Condition) -> tuple[str, float]:
    fact, at_least, cut = condition
    match FACTS[fact].kind:
        case "flag":
            return "==", at_least
        case "count":
            return (">=", int(cut)) if at_least else ("<=", int(cut) - 1)
    return ">=" if at_least else "<", cut


def conditions(highest: Sequence[float]) -> Iterator[Condition]:
    """All that are worth trying, given the highest value that each fact took."""
    for (name, fact), most in zip(FACTS.items(), highest, strict=True):
        cuts: Sequence[float] = [1]
        if fact.kind == "odds":
            cuts = [percent / 100 for percent in (5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90)]
        elif fact.kind == "count":
            cuts = range(1, int(most) + 1, 1 + max(int(most), 0) // 16)
        yield from (Condition(name, at_least, cut) for cut in cuts if cut <= most for at_least in (True, False))
