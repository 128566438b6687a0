"""What a person has seen of a game, in the form of a replay, so that the same scripts draw both."""

from collections.abc import Sequence
from functools import cache

import msgspec

from arena.human import tutorial
from arena.human.games import PERSON
from arena.human.sight import Sight
from arena.report.round_words import what_is_special
from arena.sdk import Turn
from arena.web.site.replays import round_for_a_page

_HIDDEN = 0  # in place of a die's face


def sight_for_a_page(sight: Sight, names: Sequence[str]) -> dict[str, object]:
    rules, turn = sight.rules, sight.turn
    rounds = [round_for_a_page(played, rules, you=PERSON) for played in sight.rounds]
    return {
        "bots": names,
        "you": PERSON,
        "rounds": msgspec.to_builtins([*rounds, _round_in_play(turn)] if turn else rounds),
        "places": sight.places,
        "raises": turn.raises if turn else [],
        "calls": ["challenge", *["spot_on"] * rules.spot_on] if turn and turn.bid else [],
    }


def _round_in_play(turn: Turn) -> tuple[object, ...]:
    hands = [turn.dice if seat == PERSON else [_HIDDEN] * count for seat, count in enumerate(turn.counts)]
    special = what_is_special(turn.rules, wild=turn.wild, palifico=turn.palifico)
    return hands, turn.bids, None, None, None, [], [], [], turn.wild, turn.palifico, special, ""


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
