"""The book that is shipped, against rivals that know it."""

import random
from functools import partial
from itertools import product

import pytest

from arena.game import Game, Rules, legal_bids
from arena.game.rules import FACES, NAMED_RULES
from arena.sdk import CHALLENGE, SPOT_ON, Turn
from bots.champion.brain.base.book import Book, chapter_of
from bots.champion.brain.base.policy import Policy
from bots.champion.brain.base.prospects import Position, Prospects
from tests.bots.test_champion import CHAMPION, EVERY_RULES, Table, reckless, turn_message
from training.book.best_reply import BestReply
from training.book.round_rules import spot_on_in
from training.book.write import COVERED

BOOK = Book(CHAMPION / "data")
PERUDO = NAMED_RULES["perudo"]
# For each of COVERED. Under perudo a calza can be worth two rounds, so its figures run higher.
MOST_EXPLOITABILITY = 0.05, 0.2, 0.16, 0.16, 0.16


def both_chapters(opener, second, rules=EVERY_RULES[0]):
    return chapter_of(rules, Position(opener, second, True)), chapter_of(rules, Position(second, opener, False))


def best_reply(chapter, rules):
    return BestReply(chapter, partial(BOOK.page, chapter), spot_on_in(chapter, BOOK.prospects(rules))).value


def best_response_value(rules, responder):
    """One die each, by walking every line of play through the engine. It shares no code with the solver."""
    champion = 1 - responder
    prospects = BOOK.prospects(rules)
    won, lost = prospects.after_a_round(Position(1, 1, opens=champion == 0))

    def payoff(game):
        """The responder's, from -1 for a lost round to +1 for a won one."""
        chance = prospects.at(Position(game.counts[champion], game.counts[responder], game.turn == champion))
        return 1 - 2 * (chance - lost) / (won - lost)

    def after(bids):
        game = Game([1, 1], rules)
        for bid in bids:
            game.bid(*bid)
        return game

    def worth(bids, move, reach):
        """For each of the responder's faces, its payoff summed over the champion's faces by their `reach`."""
        if move not in (CHALLENGE, SPOT_ON):
            return value([*bids, move], reach)
        payoffs = dict.fromkeys(FACES, 0.0)
        for own, (face, chance) in product(FACES, reach.items()):
            game = after(bids)
            getattr(game, move)([[own], [face]])  # whose die is whose makes no difference
            payoffs[own] += chance * payoff(game)
        return payoffs

    def value(bids, reach):
        game = after(bids)
        if game.turn == responder:
            calls = [CHALLENGE, SPOT_ON][: 1 + rules.spot_on] if bids else []
            options = [worth(bids, move, reach) for move in legal_bids(game.standing, 2, rules.ones) + calls]
            return {own: max(option[own] for option in options) for own in FACES}
        reach_by_move = {}
        for face, chance in reach.items():
            odds = BOOK.odds(Turn(turn_message(game, [face]), rules, None))
            assert odds, "the champion has left its book"
            for move, weight in odds.items():
                reach_by_move.setdefault(move, {})[face] = chance * weight / sum(odds.values())
        branches = [worth(bids, move, moved) for move, moved in reach_by_move.items()]
        return {own: sum(branch[own] for branch in branches) for own in FACES}

    return sum(value([], dict.fromkeys(FACES, 1 / 6)).values()) / 6


@pytest.mark.parametrize("rules", [*EVERY_RULES, PERUDO], ids=str)
def test_one_die_each_is_nearly_unexploitable_and_the_book_knows_its_worth(rules):
    gains = [best_response_value(rules, responder) for responder in (1, 0)]
    assert [-BOOK.value(chapter) for chapter in both_chapters(1, 1, rules)] == pytest.approx(
        gains, abs=1e-3 if rules.calza else 1e-6
    )
    # Against an equilibrium, the two seats' best responses cancel out. A calza also brings in the later rounds.
    assert -1e-9 <= sum(gains) <= (0.05 if rules.calza else 0.01)


@pytest.mark.parametrize(("dice", "most"), [((2, 2), 0.03), ((5, 5), 0.05)])
def test_with_more_dice_the_best_reply_to_the_shipped_pages_gains_little(dice, most):
    chapters = both_chapters(*dice)
    gains = [best_reply(chapter, Rules()) for chapter in chapters]
    assert [-BOOK.value(chapter) for chapter in chapters] == pytest.approx(gains)
    assert 0 <= sum(gains) <= most


@pytest.mark.parametrize("rules", COVERED, ids=str)
def test_the_stated_values_are_those_of_the_shipped_pages_and_keep_45_games_in_100(rules):
    for chapter in both_chapters(4, 2, rules):
        assert -BOOK.value(chapter) == pytest.approx(best_reply(chapter, rules), abs=1e-3)
    starts = [BOOK.prospects(rules).at(Position(5, 5, opens)) for opens in (True, False)]
    assert 0.45 <= sum(starts) / 2 <= 0.5


@pytest.mark.parametrize("opener", ["loser", "winner", "next"])
def test_prospects_follow_the_rule_for_who_opens(opener):
    """The opener wins every round, so the rules engine can play the game out."""
    prospects = Prospects(lambda position: 1.0 if position.opens else -1.0, opener)
    for dice, rival_dice, first in product(range(1, 4), range(1, 4), range(2)):
        game = Game([dice, rival_dice], Rules(opener=opener), first)
        while not game.over:
            game.bid(1, 2)
            game.challenge([[2] * count for count in game.counts])
        assert prospects.at(Position(dice, rival_dice, opens=first == 0)) == (game.places[0] == 1)


@pytest.mark.parametrize(("rules", "most"), list(zip(COVERED, MOST_EXPLOITABILITY, strict=True)), ids=str)
@pytest.mark.parametrize("dice", list(product(range(1, 6), repeat=2)), ids=str)
def test_every_pair_of_dice_counts_is_solved_and_answers_any_line_of_play(dice, rules, most):
    assert 0 <= -sum(map(BOOK.value, both_chapters(*dice, rules))) <= most
    luck = random.Random(1)
    for seat in [0, 1] * 10:
        game, hands = Game(dice, rules), [sorted(luck.choices(FACES, k=count)) for count in dice]
        while True:
            turn = Turn(turn_message(game, hands[game.turn]), rules, luck)
            move = luck.choice(list(BOOK.odds(turn))) if game.turn == seat else reckless(turn)
            if move in (CHALLENGE, SPOT_ON):
                getattr(game, move)(hands)
                break
            game.bid(*move)


@pytest.mark.parametrize("counts", [[1, 1], [2, 1], [1, 0, 2], [5, 5]])
def test_before_it_adapts_it_plays_by_the_book(counts):
    table = Table(reckless, len(counts))
    turn = Turn(turn_message(Game(counts), [3] * counts[0]), table.rules, table.random)
    odds, moves = BOOK.odds(turn), [table.champion.play(turn) for _ in range(1000)]
    assert set(moves) <= set(odds)
    for move, weight in odds.items():
        assert moves.count(move) / 1000 == pytest.approx(weight / sum(odds.values()), abs=0.05)


def test_where_the_book_ends_with_a_call_that_must_lose_it_raises(monkeypatch):
    policy, game = Policy(CHAMPION / "data"), Game([5, 5], opener=1)
    game.bid(2, 3)
    monkeypatch.setattr(policy.book, "odds", lambda _: {CHALLENGE: 200, SPOT_ON: 55})
    odds = policy.odds(Turn(turn_message(game, [3] * 5), Rules(), None))
    assert sum(odds.values()) == pytest.approx(255, rel=1e-4)
    assert odds.get(CHALLENGE, 0) + odds.get(SPOT_ON, 0) < 5


@pytest.mark.parametrize(("rules", "may_raise"), [(PERUDO, False), (Rules(), True)], ids=str)
def test_it_raises_instead_of_a_lost_call_only_where_no_calza_could_cost_it_more(rules, may_raise, monkeypatch):
    policy = Policy(CHAMPION / "data")
    monkeypatch.setattr(policy.book, "odds", lambda _: {CHALLENGE: 255})
    turn = Turn.example([4, 4, 4, 4, 4], counts=[5, 1], bids=[(2, 4)], rules=rules)
    moves = set(policy.odds(turn, calza=rules.calza))
    assert bool(moves - {CHALLENGE, SPOT_ON}) == may_raise
