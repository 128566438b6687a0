"""What a person has seen of a game, in the form of a replay, so that the same scripts draw both."""

from collections.abc import Sequence
from functools import cache

from arena.game import Bid
from arena.human import tutorial
from arena.human.games import PERSON
from arena.human.sight import Sight
from arena.report.round_words import bid_in_words
from arena.rounding import chance_in_words
from arena.sdk import Turn
from arena.web.site.replays import Packer, view_for_a_page


def sight_for_a_page(sight: Sight, names: Sequence[str]) -> dict[str, object]:
    turn = sight.turn
    view = view_for_a_page(sight.rules, len(names), PERSON)
    packer = Packer()
    game = packer.game(view, sight.rounds, sight.places)
    game |= {"bots": names, "you": PERSON, "raises": [], "calls": []}
    if turn:
        game["rounds"].append(packer.round(view.in_play(turn)))
        game["raises"] = turn.raises
        if turn.bid:
            game["calls"] = ["challenge", "spot_on"] if sight.rules.spot_on else ["challenge"]
        game["choices"] = _choices(turn)
        game["turn_rules"] = " ".join(view.rules_for(turn))
        game["spot_on_name"] = view.spot_on_name(PERSON)
        # The controls start on a bid on ones only where it is an ordinary one.
        game["avoids_ones"] = turn.wild and not (turn.bid and turn.bid.face == 1)
    return game | packer.tables()


def _choices(turn: Turn) -> dict[str, dict[str, str]]:
    """Give the odds of each move that the person may make, and a bid's words."""
    choices = {}
    for least, face in turn.raises:
        for quantity in range(least, turn.total + 1):
            bid = Bid(quantity, face)
            choices[str(bid)] = {"words": bid_in_words(bid), "odds": chance_in_words(turn.chance(bid))}
    if turn.bid:
        choices["challenge"] = {"odds": chance_in_words(1 - turn.chance(turn.bid))}
        choices["spot_on"] = {"odds": chance_in_words(turn.chance_exact(turn.bid))}
    return choices


@cache
def tutorial_for_a_page() -> dict[str, object]:
    """The referee has played it through, so the page needs no server."""
    steps = [
        {
            "game": sight_for_a_page(sight, tutorial.NAMES),
            "title": lesson.title,
            "text": lesson.text,
            "move": lesson.move,
        }
        for sight, lesson in tutorial.walk_through()
    ]
    return {"welcome": tutorial.WELCOME, "steps": steps}
