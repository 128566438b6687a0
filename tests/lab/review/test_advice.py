"""The referee follows advice for a bot, the printed code plays the same, and the test's result gets its verdict."""

import pytest

from arena.game import Rules
from arena.game.rules import NAMED_RULES
from arena.intake.bots import Bot, load_bot
from arena.lab.review.code import advice_as_code, language_for_code
from arena.lab.review.facts import FACTS
from arena.lab.review.verdicts import BALANCED, Change, verdict_on
from arena.languages import ALL
from arena.referee.advice import Advice, Condition, Known, with_advice
from arena.referee.block import Block, Conditions, Limits
from arena.referee.play import BlockPlay
from arena.sandbox.host import Host
from benchmarks.advice import pasted
from tests.commands import write
from tests.support import require_tool

STARTERS = {language.name: language.starter for language in ALL}
CALLS_SPOT_ON = Advice("raise", "spot_on", (Condition("exact_odds", True, 0.25),))
PERUDO = NAMED_RULES["perudo"]._replace(dice=3)
# Each swap, each fact, and each rule that changes what a seat sees.
CASES = [
    ("raise", "challenge", [("held", False, 1), ("repeated", False, 1)], Rules(3)),
    ("raise", "spot_on", [("needed", True, 1), ("raise_odds", False, 0.7)], PERUDO),
    ("challenge", "raise", [("own_dice", True, 2), ("odds", True, 0.05)], PERUDO),
    ("challenge", "spot_on", [("spot_on_is_safer", False, 1), ("total_dice", False, 8)], Rules(3, "plain")),
    ("spot_on", "raise", [("raise_is_safer", True, 1), ("exact_odds", False, 0.4)], Rules(3, "opening")),
    ("spot_on", "challenge", [("own_face", True, 1), ("bids", True, 3)], Rules(3, "highest", stakes="difference")),
]


def games_of(program, rules, host):
    bots = [Bot("A", program, ""), load_bot("house:bluffer", "x"), load_bot("house:threshold", "y")]
    conditions = Conditions("1", rules, Limits(), sandboxed=False, first_bot_on_trial=True)
    block = Block(conditions, tuple(bot.identity for bot in bots), 0, 25)
    records, _ = BlockPlay(block, {bot.identity.hash: bot.program for bot in bots}, host).play([0])
    assert not any(record.faults for record in records)
    return records


@pytest.mark.parametrize("language", ["Python", "JavaScript"])
def test_code_pasted_into_the_starter_plays_as_the_tested_advice(language, tmp_path):
    if language == "JavaScript":
        require_tool("node")
    assert {fact for _, _, when, _ in CASES for fact, *_ in when} == set(FACTS) == set(Known._fields)

    def following(*advice):
        source = STARTERS[language].read_text()
        for code in (advice_as_code(each, language) for each in advice):
            source = pasted(source, code) if language == "Python" else f"{source}{code}\n"
        return load_bot(write(tmp_path / STARTERS[language].name, source)).program

    assert language_for_code(following()) == language
    with Host(sandboxed=False) as host:
        for move, instead, when, rules in CASES:
            advice = Advice(move, instead, tuple(Condition(*each) for each in when))
            earlier = [CALLS_SPOT_ON] * (move == "spot_on")  # The starter never does.
            tested = games_of(with_advice(following(*earlier), advice), rules, host)
            assert tested == games_of(following(*earlier, advice), rules, host), advice
            assert tested != games_of(following(*earlier), rules, host), advice


def test_other_languages_and_python_without_the_sdk_get_no_code():
    for bot in STARTERS["C"], STARTERS["Java"], "house:raw":
        assert advice_as_code(CALLS_SPOT_ON, language_for_code(load_bot(bot).program)) == ""


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"reader": 0.58, BALANCED: -0.17}, "exploit"),
        ({"reader": 0.58, BALANCED: 0.01}, "unproven"),
        ({"reader": 0.2, "honest": 0.2, BALANCED: -0.03}, "unproven"),
        ({"reader": 0.2, "honest": 0.2, BALANCED: 0}, "sound"),
        ({"reader": 0.04, "honest": 0.04, BALANCED: 0.04}, "sound"),
        ({"reader": 0.5, "honest": 0.03, BALANCED: 0.03}, "unproven"),
        ({"reader": 0, BALANCED: 0.1}, "sound"),
        ({"reader": -0.1, BALANCED: 0.02}, "harmful"),
        ({}, "untested"),
    ],
)
def test_a_verdict(changes, verdict):
    tested = [Change(rival, 0.3, 0.3 + by, by - 0.05, by + 0.05, 800) for rival, by in changes.items()]
    assert verdict_on(tested) == verdict


def test_a_test_too_short_to_rule_out_harm_calls_nothing_sound():
    gains = [Change(rival, 0.1, 0.6, 0.22, 0.7, 100) for rival in ("reader", "honest")]
    assert verdict_on([*gains, Change(BALANCED, 0.48, 0.49, -0.27, 0.28, 100)]) == "unproven"
