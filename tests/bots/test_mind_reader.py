"""The benchmarks' mind reader is a fair test of the champion only while its copy is right and its replies are best."""

import importlib
import random
import shutil
import sys
from itertools import product

import numpy as np
import pytest

from arena.api import load_tournament
from arena.game import Game, Rules
from arena.game.rules import FACES
from arena.sdk import CHALLENGE, SPOT_ON, Hello, Turn
from benchmarks import adversaries
from bots import reader
from bots.champion.brain.base.book import chapter_of
from bots.champion.brain.base.prospects import Position
from bots.champion.brain.basics.spaces import round_rules
from bots.champion.brain.basics.stakes import stakes_of
from bots.champion.brain.exploit.search import HEADS_UP_REACH, Search
from tests.bots.test_champion import Table, turn_message
from tests.bots.test_champion_book import BOOK
from training.book.write import COVERED

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="the mind reader needs a C compiler")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The reader for two dice, with the replies for one die under the other covered rules too."""
    folder = adversaries.reader_of_the_champion(tmp_path_factory.mktemp("readers") / "mind", Rules(2))
    for rules, opens in product(COVERED, (True, False)):
        chapter = chapter_of(rules, Position(1, 1, opens))
        adversaries._write_replies(BOOK, chapter, rules, folder / "replies" / f"{chapter.name}.npz")
    return folder


@pytest.fixture(scope="module")
def load(folder):
    """Imports the reader's modules, whose plain names are forgotten afterwards."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module
    for name, module in list(sys.modules.items()):
        if str(folder) in str(vars(module).get("__file__")):
            del sys.modules[name]


def turn_after(bids, counts, rules, opener, hand):
    game = Game(counts, rules, opener)
    for bid in bids:
        game.bid(*bid)
    return Turn(turn_message(game, hand), rules, None)


@pytest.mark.parametrize("rules", COVERED, ids=str)
def test_its_search_of_all_hands_at_once_gives_the_champions_own_odds(rules, load):
    table = Table(reader.play, rules=rules)
    table.win_rate(6)
    luck = random.Random(1)
    has_calza = (0, 1) if rules.calza else ()
    for counts, made in product([(5, 5), (2, 4), (1, 1)], range(5)):
        seat = load("mirror").Seat(turn_after([], counts, rules, 1, [2] * counts[1]))
        ranks = sorted(luck.sample(np.flatnonzero(seat.bids.can_open)[:15].tolist(), made))
        bids = [seat.bids.in_order[rank] for rank in ranks]
        stakes = stakes_of(counts, 0, rules, has_calza)
        habits = table.champion.rivals[1].habits(counts[1], sum(counts), round_rules(rules.ones, rules.spot_on))
        searched = load("search_reply").SearchedRound(seat, habits, stakes.calls, allows_spot_on=rules.spot_on)
        address = load("search_reply").library.search_odds(searched.described, searched.line(ranks))
        copied = np.ctypeslib.as_array(address, (HEADS_UP_REACH + 2, len(seat.hands.chance)))
        raises = seat.bids.in_order[max(ranks, default=-1) + 1 :][:HEADS_UP_REACH]

        for hand in luck.sample(seat.hands.in_order, 6):
            turns = [turn_after(bids[:stop], counts, rules, made % 2, hand) for stop in range(made % 2, made + 1, 2)]
            search = Search(turns[0], table.champion.rivals, stakes)
            for turn in turns:
                odds = search.odds(turn)
            expected = np.array([odds.get(move, 0) for move in [*raises, CHALLENGE, SPOT_ON]])
            found = copied[[*range(len(raises)), -2, -1], seat.hands.numbers[hand]]
            assert found == pytest.approx(expected / expected.sum(), abs=5e-3)


@pytest.mark.parametrize("rules", COVERED, ids=str)
@pytest.mark.parametrize("opens", [True, False])
def test_it_holds_the_book_to_the_least_that_is_proved(rules, opens, load):
    """Every roll of one die each, and every line that the book may take, goes through the rules engine."""
    rival = load("bot").MindReader(adapt=False)
    rival.on_hello(Hello(1, 2, rules, 1000, 0))
    prospects = BOOK.prospects(rules)

    def champions_chance(bids, hands):
        game = Game([1, 1], rules, opener=0 if opens else 1)
        for bid in bids:
            game.bid(*bid)
        turn = Turn(turn_message(game, hands[game.turn]), rules, None)
        odds = {rival.play(turn): 1} if game.turn else BOOK.odds(turn)
        return sum(weight * after(bids, move, hands) for move, weight in odds.items()) / sum(odds.values())

    def after(bids, move, hands):
        if move not in (CHALLENGE, SPOT_ON):
            return champions_chance([*bids, move], hands)
        game = Game([1, 1], rules, opener=0 if opens else 1)
        for bid in bids:
            game.bid(*bid)
        getattr(game, move)(hands)
        return prospects.at(Position(*game.counts, opens=game.turn == 0))

    chances = [champions_chance([], [[own], [other]]) for own, other in product(FACES, repeat=2)]
    assert np.mean(chances) == pytest.approx(prospects.at(Position(1, 1, opens)), abs=1e-3)


def test_it_reads_the_network_where_there_is_no_book(load):
    rules = Rules(3, calza=True)
    rival = load("bot").MindReader(adapt=False)
    rival.on_hello(Hello(1, 2, rules, 1000, 0))
    assert Table(rival.play, rules=rules, adapts=False).win_rate(40) < 0.35


def test_the_champion_holds_against_the_sandbagger(league, folder):
    bots = [{"path": str(folder), "params": {"throws": True}}, "house:champion"]
    league.write(bots, games=200, seed=1, rules={"dice": 2}, limits={"move_ms": 20_000})
    table = {bot.name: bot for bot in load_tournament(league.file).run().bots}
    assert table["mind"].faults == table["champion"].faults == 0
    assert 80 < table["champion"].wins < 120
