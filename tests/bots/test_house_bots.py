"""The house bots under the rule options."""

import random

import pytest

from arena.game import Game, Rules
from arena.game.rules import LATER_OPTIONS, ONES_OPTIONS
from arena.sdk import CHALLENGE, Bid, Turn
from bots import bluffer, honest, random_bot, raw, reader, threshold
from bots.champion.brain.exploit import study
from bots.champion.brain.exploit.ledger import Ledger
from tests.bots.test_champion import Table, reckless, turn_message
from tests.bots.warnings_fail import no_warnings


def raw_play(turn):
    bids, raises = ([bid._asdict() for bid in listed] for listed in (turn.bids, turn.raises))
    answer = raw.play({"counts": turn.counts, "dice": turn.dice, "bids": bids, "raises": raises}, turn.wild)
    return Bid(answer["quantity"], answer["face"]) if answer["action"] == "bid" else CHALLENGE


@no_warnings
@pytest.mark.parametrize("seats", range(2, 9))
def test_every_house_bot_is_legal_under_any_combination_of_options(seats, monkeypatch):
    monkeypatch.setattr(study, "LEAST_MOVES", 0)
    luck = random.Random(seats)
    monkeypatch.setattr(Ledger, "can_afford", lambda *_: luck.random() < 0.5)
    plays = [raw_play, reckless, *(bot.play for bot in (bluffer, honest, random_bot, reader, threshold))]
    for ones in ONES_OPTIONS:
        later = {key: luck.choice(values) for key, values in LATER_OPTIONS.items()}
        rules = Rules(luck.choice([1, 2, 3, 14 // seats]), ones, later["calza"] or luck.random() < 0.5, **later)
        Table(lambda turn: luck.choice(plays)(turn), seats, rules).win_rate(2)


def test_the_reader_counts_ones_by_the_round():
    game = Game([2, 2], Rules(ones="opening"))
    game.bid(1, 1)
    assert reader.odds(Turn(turn_message(game, [1, 1]), game.rules, None), Bid(2, 3))[0] == pytest.approx(1 / 36)


def test_raw_counts_ones_by_the_round(monkeypatch, capsys):
    hello = '{"type":"hello","rules":{"ones":"opening"}}'
    turn = '{"type":"turn","counts":[2,2],"dice":[1,1],"bids":[{}],"raises":[{"quantity":2,"face":3}],"wild":%s}'
    monkeypatch.setattr("sys.stdin", [hello, turn % "true", turn % "false"])
    raw.main()
    assert ["challenge" in line for line in capsys.readouterr().out.splitlines()] == [False, False, True]
