"""What the playing page is sent, under every rule."""

import itertools
import json
import random

import pytest

from arena import protocol
from arena.game import Bid, Game, Rules
from arena.human.moves import broken_rule
from arena.human.sight import Sight, SightedSeat
from arena.referee.table import play_game
from arena.web.site.sights import sight_for_a_page
from tests.rules_by_hand import EVERY_OPTION
from tests.web.site.packed import rounds_of


class Erratic:
    """A rival that makes any move, now and then an illegal one."""

    wants_events = False

    def __init__(self, generator):
        self.generator = generator

    def ask(self, turn):
        message = json.loads(turn)
        moves = [Bid(**bid) for bid in message["raises"]] + ["challenge", "spot_on"] * bool(message["bids"])
        return Bid(1, 7) if self.generator.random() < 0.02 else self.generator.choice(moves)

    def dismiss(self, fault):
        pass


def told(page):
    return rounds_of(json.loads(json.dumps(page)))


@pytest.mark.parametrize(
    ("rules", "seats"),
    [
        (Rules(), 2),
        (Rules(3, "halve", calza=True, palifico=True), 4),
        (Rules(2, "highest", False, opener="next", foul="die"), 3),
        (Rules(2, "lowest", palifico=True), 8),
        (Rules(20, "plain", stakes="difference"), 2),
        (EVERY_OPTION, 3),
    ],
)
def test_it_offers_just_the_legal_moves_hides_the_dice_and_tells_each_round_as_the_record_does(rules, seats):
    generator, names, shown = random.Random(1), ["You", *"abcdefg"][:seats], []

    def choose(sight):
        shown.append(page := sight_for_a_page(sight, names))
        own, *others = page["rounds"][-1][0]
        assert list(own) == list(sight.turn.dice) and not any(die for hand in others for die in hand)
        quantities = range(1, sight.turn.total + 1)
        offered = [Bid(quantity, face) for least, face in page["raises"] for quantity in quantities[least - 1 :]]
        every = [*itertools.starmap(Bid, itertools.product(quantities, range(1, 7))), "challenge", "spot_on"]
        assert {*offered, *page["calls"]} == {move for move in every if not broken_rule(move, sight.turn)}
        assert {str(move) for move in [*offered, *page["calls"]]} <= page["choices"].keys()
        return generator.choice([*page["raises"], *page["calls"]])

    def roll(_, counts):
        return [tuple(sorted(generator.choices(range(1, 7), k=count))) for count in counts]

    person = SightedSeat(choose)
    person.start(protocol.hello(0, seats, rules, move_ms=0, seed=0))
    for number in range(10):
        shown.clear()
        game = Game([rules.dice] * seats, rules)
        rounds = play_game([person, *[Erratic(generator)] * (seats - 1)], game, number, roll)
        recorded = sight_for_a_page(Sight(rules, rounds, places=game.places), names)
        for seen, record, played in zip(told(shown[-1])[:-1], told(recorded), rounds, strict=False):
            if played.call == "fault":  # The kind of fault is told only once the game is over.
                assert seen[:2] == record[:2] and seen[2][1:-1] == record[2][1:-1]
            else:
                assert seen == record
