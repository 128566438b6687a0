"""`arena replay --round` and `--example`."""

import json
import re

import pytest

from arena.sdk import Rules, Turn
from tests.commands import command, refusal, sdk_bot
from tests.support import LeagueFolder

SEEN = ("seat", "dice", "counts", "bids", "bid", "raises", "ones", "palifico", "rules")


def witness(diary):
    """Writes down each turn that it gets. It moves at random, and has an illegal move and a crash."""
    return sdk_bot(
        f"""
        print("thinking in round", turn.round + 1)
        print(turn.game, repr([getattr(turn, name) for name in {SEEN}]), file=diary, flush=True)
        if (turn.game, turn.round) == (1, 1): return 99, 9
        if (turn.game, turn.round) == (2, 1): raise SystemExit(1)
        return turn.random.choice([*turn.raises, *[CHALLENGE, SPOT_ON] * bool(turn.bid)])
        """,
        before=f"diary = open('{diary}', 'a')",
    )


def play(folder, **keys):
    league = LeagueFolder(folder)
    bots = [league.bot("witness.py", witness(folder / "diary")), "house:bluffer", "house:random_bot"]
    seats = keys.get("seats", 2)
    command("run", league.write(bots[:seats], games=4 * seats, seed=1, **keys).file, "--no-sandbox", "-j", 1)
    return league, [json.loads(line) for line in command("export", league.file).stdout.splitlines()]


def turns_in(story):
    lines = re.findall(r"^ +(Turn\.example\(.*)$", story, re.MULTILINE)
    return [eval(line, {"Turn": Turn, "Rules": Rules}) for line in lines]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league, games = play(tmp_path_factory.mktemp("examples"), limits={"average_ms": 50})
    return league, games[0]


@pytest.mark.parametrize(
    ("seats", "rules", "sign"),
    [
        (2, {}, "seat=1"),
        (3, "perudo", "palifico=True"),
        (3, {"dice": 2, "palifico": True, "foul": "die", "opener": "winner", "ones": "highest"}, "palifico=True"),
        (3, {"dice": 7, "ones": "opening", "stakes": "difference", "opener": "next"}, "bids=[(1, 1)"),
        (2, {"ones": "lowest", "spot_on": False}, "spot_on=False"),
    ],
)
def test_each_example_makes_the_turn_that_the_bot_saw(tmp_path, seats, rules, sign):
    league, games = play(tmp_path, seats=seats, rules=rules)
    made = []
    stories = ""
    for game in games:
        story = command("replay", league.file, game["id"], "--example", "witness").stdout
        made += [f"{game['deal']} {[getattr(turn, name) for name in SEEN]}" for turn in turns_in(story)]
        stories += story
    assert sorted(made) == sorted((tmp_path / "diary").read_text().splitlines())
    assert sign in stories


def test_a_bot_that_never_started_has_no_examples(league):
    command("run", league.write([league.bot("dud.py", "import nothing"), "house:honest"], games=2).file, "-j", 1)
    game = json.loads(command("export", league.file).stdout.splitlines()[0])
    story = command("replay", league.file, game["id"], "--example", "dud").stdout
    assert "dud had no turn here" in story
    assert not turns_in(story)


def test_a_round_is_told_alone_as_it_is_in_the_whole_game(played):
    league, game = played
    heading, *rounds, _ = command("replay", league.file, game["id"]).stdout.split("\n\n")
    for number in 1, len(rounds):
        alone = command("replay", league.file, game["id"], "--round", number).stdout
        assert alone == f"{heading}\n\n{rounds[number - 1]}\n"


def test_a_round_has_only_its_own_prints_and_examples(played):
    league, game = played
    options = "--round", 2, "--example", "witness", "--log", "witness", "--no-sandbox"
    story = command("replay", league.file, game["id"], *options).stdout
    turns = turns_in(story)
    assert re.findall(r"thinking in round (\d+)", story) == ["2"] * len(turns)
    assert {(turn.total, turn.bank_ms) for turn in turns} == {(9, 1050)}


def test_bad_options_are_refused_with_their_cause(played):
    league, game = played
    replay = "replay", league.file, game["id"]
    rounds = len(game["rounds"])
    assert f"no round {rounds + 1}; game {game['id']} has {rounds} rounds" in refusal(*replay, "--round", rounds + 1)
    assert "--round" in refusal(*replay, "--round", 0)
    assert "there is no seat 'nobody'" in refusal(*replay, "--example", "nobody")
    assert "either --round or --protocol" in refusal(*replay, "--round", 1, "--protocol", 0)
    assert "either --example or --protocol" in refusal(*replay, "--example", 0, "--protocol", 0)
