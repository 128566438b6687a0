"""What exploiting may cost the champion, whatever the rival does."""

import random
from itertools import product

import pytest

from arena.game import Game, Rules
from arena.game.rules import NAMED_RULES
from arena.sdk import PlacedBid, Reveal
from bots import threshold
from bots.champion.brain.base.prospects import Position
from bots.champion.brain.exploit import ledger, study
from bots.champion.brain.exploit.outlook import Outlook
from tests.bots.test_champion import Table
from tests.bots.test_champion_book import BOOK


def rigged_round(game, number, champion_wins):
    """End the game's round as asked, by a challenge of the opening bid, and give its reveal."""
    hands = [[2] * count for count in game.counts]
    is_true = (game.turn == 0) == champion_wins
    game.bid(1, 2 if is_true else 3)
    return Reveal(number, game.round, hands, game.bids, *game.challenge(hands))


def always_beats_search(is_searched, swing, number):
    return False if is_searched else None


def throws_cheap_rounds(is_searched, swing, number):
    return swing < 0.25 if is_searched else None


def feigns_for_fifty_games(is_searched, swing, number):
    return number < 50 if is_searched else None


def throws_to_the_base_strategy(is_searched, swing, number):
    return not is_searched and number % 2 == 0


@pytest.mark.parametrize(
    "rival", [always_beats_search, throws_cheap_rounds, feigns_for_fifty_games, throws_to_the_base_strategy]
)
@pytest.mark.parametrize("opener", ["loser", "winner", "next"])
def test_a_rival_that_decides_every_searched_round_gains_no_more_than_the_stake(rival, opener, monkeypatch):
    """Each rival says whether the champion wins a round, or leaves it to luck."""
    monkeypatch.setattr(study, "LEAST_MOVES", 0)
    monkeypatch.setattr(study.Study, "observe", lambda *_: None)
    rules = Rules(opener=opener)
    champion = Table(None, rules=rules).champion
    prospects = BOOK.prospects(rules)
    luck = random.Random(1)
    by_search = []
    for number in range(100):
        game = Game([5, 5], rules, number % 2)
        while not game.over:
            before = Position(*game.counts, opens=game.turn == 0)
            won, lost = prospects.after_a_round(before)
            is_searched = champion.may_exploit(game.counts)
            champion_wins = rival(is_searched, won - lost, number)
            if champion_wins is None:
                champion_wins = luck.random() < 0.5
            champion.on_reveal(rigged_round(game, number, champion_wins))
            if is_searched:
                by_search.append(prospects.at(Position(*game.counts, opens=game.turn == 0)) - prospects.at(before))
    assert len(by_search) > 20
    assert sum(by_search) >= -1.5


@pytest.mark.parametrize(
    ("rules", "seats"),
    [
        (Rules(), 2),
        (Rules(opener="next"), 2),
        (NAMED_RULES["perudo"], 2),
        (Rules(7, "halve", calza=True), 2),
        (Rules(stakes="difference"), 2),
        (Rules(calza=True), 3),
    ],
    ids=str,
)
def test_no_end_of_a_round_costs_more_than_the_worst_loss_that_it_allowed_for(rules, seats):
    outlook = Outlook(BOOK, rules, seat=0)
    for counts in product((1, 2, 5), repeat=seats):
        losses = []
        for opener, call, quantity, face in product(range(seats), ("challenge", "spot_on"), (1, sum(counts)), (2, 3)):
            game = Game(counts, rules, opener)
            hands = [[2] * count for count in counts]
            game.bid(quantity, face)
            reveal = Reveal(0, 0, hands, game.bids, *getattr(game, call)(hands))
            losses.append(-outlook.gain(reveal._replace(stated_counts=game.counts)))
        assert 0 < max(losses) <= outlook.worst_loss(counts) + 1e-12


def test_it_plays_safe_at_first_stops_when_search_stops_paying_and_wins_a_small_stake_back():
    table = Table(threshold.play)
    table.win_rate(12)
    assert not table.exploited[0]
    assert table.champion.may_exploit([1, 1])

    for _ in range(15):
        table.champion.on_reveal(Reveal(0, 1, [[2] * 5, [3] * 5], [PlacedBid(0, 9, 6)], "challenge", 1, 0, [0]))
    assert not table.champion.may_exploit([5, 5])
    assert table.champion.may_exploit([5, 2])  # Little hangs on that round.

    table.win_rate(30)
    assert table.champion.may_exploit([1, 1])


def test_winnings_beyond_the_largest_stake_are_not_risked_again():
    account = ledger.Ledger()
    for _ in range(500):
        account.add_searched_round([5, 5], gain=0.2, cost_of_a_die=0.2)
    assert account.stake([5, 5]) == 3
    assert account.stake([5, 5, 5]) == 1
