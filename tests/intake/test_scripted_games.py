"""The check's situations really lead a bot into the turns that they are named for."""

import itertools
import json
import random
import types

import pytest

from arena.game import Bid, Rules
from arena.game.rules import LATER_OPTIONS, ONES_OPTIONS
from arena.intake.check import scripted_games

STYLES = {
    "calls at once": lambda turn: None if turn["bids"] else turn["raises"][0],
    "raises for ever": lambda turn: next(iter(turn["raises"]), None),
    "opens at the top": lambda turn: None if turn["bids"] else {"quantity": sum(turn["counts"]), "face": 6},
}


class Listener:
    wants_events = True

    def __init__(self, style, seconds_a_move):
        self.heard, self.now = [], 0
        self._style, self._seconds_a_move = style, seconds_a_move

    def ask(self, turn):
        self.tell(turn)
        self.now += self._seconds_a_move
        bid = self._style(self.heard[-1])
        return Bid(**bid) if bid else "challenge"

    def tell(self, event):
        self.heard.append(json.loads(event))

    def dismiss(self, fault):
        assert fault is None, "the rehearsal made a legal bot fault"


def rehearse_all(monkeypatch, rules, seats, style, seconds_a_move):
    """What the bot hears, by situation. Only its moves take time."""
    bot = Listener(STYLES[style], seconds_a_move)
    monkeypatch.setattr(scripted_games, "time", types.SimpleNamespace(monotonic=lambda: bot.now))
    heard = {}
    for situation in scripted_games.situations(rules, seats):
        bot.heard = heard[situation.title] = []
        rounds = [each for game in scripted_games.play_situation(situation, bot, rules, 0) for each in game]
        assert "illegal" not in {fault.kind for each in rounds for fault in each.faults}
    return heard


def turns(messages):
    return [message for message in messages if message["type"] == "turn"]


def assert_each_awkward_turn_is_reached(heard, rules, seats):
    dice = rules.dice
    assert not turns(heard["opening a round"])[0]["bids"]
    assert any(not turn["raises"] for turn in turns(heard["no raise left"]))
    assert turns(heard["one die each"])[0]["counts"] == [1] * (seats or 2)
    (cornered,) = [turn for turn in turns(heard["no raise left over a likely bid"]) if not turn["raises"]]
    assert (sum(cornered["counts"]), cornered["dice"]) == (2, [cornered["bids"][-1]["face"]])
    fault = heard["after a rival's fault"][0]
    assert (fault["call"], fault["bids"], fault["count"]) == ("fault", [], None)
    assert turns(heard["after a rival's fault"])
    assert turns(heard["real games"])
    if seats != 2:
        assert turns(heard[f"a full table of {seats or 8}"])[0]["counts"] == [dice] * (seats or 8)
        assert turns(heard["a seat that is out"])[0]["counts"].count(0) == 1
    if rules.calza:
        messages = heard["after a calza, which nobody loses"]
        first_turn = turns(messages)[0]
        assert (messages[messages.index(first_turn) - 1]["losers"], len(first_turn["dice"])) == ([], dice)
    if rules.palifico and seats != 2 and dice > 1:
        held_to_a_face, opening = turns(heard["a palifico round"])[0], turns(heard["opening a palifico round"])[0]
        assert (held_to_a_face["palifico"], held_to_a_face["wild"], len(held_to_a_face["raises"])) == (True, False, 1)
        assert (opening["palifico"], opening["bids"], len(opening["dice"])) == (True, [], 1)


@pytest.mark.parametrize("ones", ONES_OPTIONS)
@pytest.mark.parametrize("seats", [None, 2, 3, 4, 8])
def test_each_awkward_turn_is_reached_however_slow_the_bot(monkeypatch, ones, seats):
    generator = random.Random(f"{ones} {seats}")
    for dice, style in itertools.product([1, 2, 5], STYLES):
        later = {option: generator.choice(values) for option, values in LATER_OPTIONS.items()}
        for rules in Rules(dice, ones), Rules(dice, ones, **later):
            heard = rehearse_all(monkeypatch, rules, seats, style, seconds_a_move=100)
            assert_each_awkward_turn_is_reached(heard, rules, seats)


@pytest.mark.parametrize("ones", ONES_OPTIONS)
def test_a_quick_bot_meets_every_kind_of_bid_and_call(monkeypatch, ones):
    heard = rehearse_all(monkeypatch, Rules(ones=ones), 2, "raises for ever", seconds_a_move=0)
    faced = {turn["bids"][-1]["face"] for turn in turns(heard["real games"]) if turn["bids"]}
    assert faced == set(range(2 if ones == "never" else 1, 7))
    assert {each["call"] for each in heard["real games"] if "call" in each} == {"challenge", "spot_on"}
    first_turns = {turn["game"]: turn for turn in reversed(turns(heard["one die each"]))}
    assert {bool(turn["bids"]) for turn in first_turns.values()} == {True, False}


@pytest.mark.parametrize("style", STYLES)
def test_a_slow_bot_is_asked_for_few_moves(monkeypatch, style):
    heard = rehearse_all(monkeypatch, Rules(), None, style, seconds_a_move=0.9)
    assert sum(len(turns(messages)) for messages in heard.values()) <= 16


def test_the_dice_counts_follow_from_the_reveals(monkeypatch):
    for messages in rehearse_all(monkeypatch, Rules(), 4, "raises for ever", seconds_a_move=0).values():
        counts = [5] * 4
        for message in messages:
            if message["type"] == "game_over":
                counts = [5] * 4
                continue
            assert (message.get("counts") or list(map(len, message["hands"]))) == counts
            for loser in message.get("losers", []):
                counts[loser] = 0 if message["call"] == "fault" else counts[loser] - 1
