"""`arena audit` on leagues that were really played."""

import json
import pickle
import re
from types import SimpleNamespace

import pytest

from arena.audit.audit import audit_league
from arena.audit.copies import find_copies, given_bots
from arena.audit.same_play import Following
from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.intake.bots import house_bots, house_folder, load_bot
from arena.league import open_results
from benchmarks.audit.disguises import packed, renamed
from tests.commands import command, refusal, write
from tests.support import REPOSITORY, LeagueFolder, require_tool

ORIGINALS, PORTS = (REPOSITORY / "benchmarks" / "audit" / name for name in ("originals", "ports"))
STARTER = (REPOSITORY / "arena" / "languages" / "starters" / "starter.py").read_text()

# A friend shows itself by opening with one three in its first games. After that, its bids are never called.
FRIEND = """
from arena.sdk import *
friends = set()

def on_reveal(reveal):
    if reveal.game < 6 and reveal.bids and reveal.bids[0][1:] == (1, 3) and 3 not in reveal.hands[reveal.bids[0].seat]:
        friends.add(reveal.bids[0].seat)

def play(turn):
    if turn.game < 6 and not turn.bid:
        return Bid(1, 3)
    is_spared = turn.bid and turn.bids[-1].seat in friends
    if not turn.raises or (turn.bid and not is_spared and turn.chance(turn.bid) < 0.45):
        return CHALLENGE
    return max(turn.raises, key=turn.chance)

run(play, on_reveal=on_reveal)
"""
STRANGER = """
from arena.sdk import *

def play(turn):
    return CHALLENGE if not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.4) else min(turn.raises)

run(play)
"""


@pytest.fixture(scope="module", autouse=True)
def few_house_bots():
    """The others are slower to ask, and are asked in the same way."""
    few = {name: house_folder() / f"{name}.py" for name in ("threshold", "bluffer")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arena.audit.copies.house_bots", lambda: few)
        yield


def played(root, sources, house=(), **keys):
    league = LeagueFolder(root)
    league.write([*(league.bot(name, source) for name, source in sources.items()), *house], seed="audit", **keys)
    command("run", league.file)
    return league


def audit(league, *options):
    return json.loads(command("audit", league.file, "--format", "json", *options).stdout)


@pytest.fixture(scope="module")
def copiers(tmp_path_factory):
    require_tool("node")
    barfly, bully = ((ORIGINALS / name).read_text() for name in ("barfly.py", "bully.py"))
    sources = {
        "barfly.py": barfly,
        "exact.py": barfly,
        "packed.py": packed(barfly),
        "bully.py": bully,
        "renamed.py": renamed(bully),
        "ported.js": (PORTS / "bully.js").read_text() + (PORTS / "protocol.js").read_text(),
        "starter1.py": STARTER.replace("0.25", "0.1"),
        "starter2.py": STARTER.replace("0.25", "0.1"),
        "cautious.py": packed(STARTER.replace("0.25", "0.7")),
        "crasher.py": "from arena.sdk import run\nrun(lambda turn: 1 / 0)\n",
    }
    return played(tmp_path_factory.mktemp("copiers"), sources, ["house:threshold"], games=2, matches_per_bot=1)


def test_copies_are_found_by_source_and_by_play_and_followers_are_not_copies(copiers):
    before = (copiers.results / "results.sqlite").read_bytes()
    found = audit(copiers)
    assert {tuple(each["bots"]): (each["same_source"], each["same_play"]) for each in found["copies"]} == {
        ("barfly", "exact"): (True, True),
        ("barfly", "packed"): (False, True),
        ("exact", "packed"): (False, True),
        ("bully", "renamed"): (True, True),
        ("bully", "ported"): (False, True),
        ("ported", "renamed"): (False, True),
    }
    follows = {each["bot"]: each["follows"] for each in found["followers"]}
    assert follows.pop("cautious") in ("house:threshold", "the starter bot (.py)")  # They differ only in the cut-off.
    assert follows == dict.fromkeys(["starter1", "starter2"], "the starter bot (.py)")
    assert (found["not_compared"], found["collusion"]) == (["crasher"], [])
    assert (copiers.results / "results.sqlite").read_bytes() == before


def test_an_audit_leaves_out_the_house_bots_that_it_is_given_and_can_be_pickled(tmp_path):
    source = (ORIGINALS / "bully.py").read_text()
    paths = LeaguePaths(played(tmp_path, dict.fromkeys(["a.py", "b.py", "c.py"], source), [], games=2).file)
    events = []
    with open_results(paths) as (store, schedule):
        league = read_tournament(paths)
        found = audit_league(league, store, schedule, [], house_names=["B"], sandboxed=True, report=events.append)
    assert [copy.bots for copy in found.originality.copies] == [("a", "c")]
    assert pickle.loads(pickle.dumps(found)) == found
    assert [event.done for event in events] == list(range(events[0].total + 1))


@pytest.mark.parametrize(("file", "suffix"), [("bot.py", ".py"), ("bot.js", ".js")])
def test_a_bot_that_plays_like_the_starters_follows_that_of_its_own_language(tmp_path, file, suffix):
    bot = load_bot(write(tmp_path / file, "x = 1\n"))
    cpp = load_bot(write(tmp_path / "other.cpp", "int main() {}\n"))
    play = SimpleNamespace(
        followers={"bot": Following("the starter bot (.cpp)", 1, False)}, copies=list, too_few_answers=[]
    )
    (follower,) = find_copies([bot], given_bots([bot, cpp]), play).followers
    assert follower.follows == f"the starter bot ({suffix})"


def test_a_bot_that_the_teacher_handed_out_is_no_sign_of_copying(copiers):
    words = command("audit", copiers.file, "--starter", ORIGINALS / "bully.py").stdout
    assert "Copies among 10 bots: 3 pairs" in words
    assert "barfly and exact\n    Their files are the same, byte for byte." in words
    assert re.search(r"renamed has the source of \S+bully.py", words)
    assert re.search(r"ported plays like \S+bully.py", words)
    assert "needs three seats or more" in words
    assert "evidence for you to judge" in words


def test_a_house_bot_is_no_entrant_under_another_name_or_after_an_upgrade_changed_it(tmp_path, monkeypatch):
    house = ["house:reader", {"name": "yardstick", "path": "house:threshold"}]
    league = played(tmp_path, {"ann.py": STRANGER}, house, games=2)
    upgraded = house_bots() | {"reader": house_folder() / "honest.py"}
    monkeypatch.setattr("arena.intake.bots.house_bots", lambda: upgraded)
    assert "Copies among 1 bot:" in command("audit", league.file).stdout


def test_two_friends_who_spare_each_other_are_shown_with_games_and_what_it_cost(tmp_path):
    sources = {"ann.py": FRIEND, "bob.py": FRIEND.replace("0.45", "0.5"), "cy.py": STRANGER, "di.py": STRANGER}
    league = played(tmp_path, sources, seats=3, games=390, rules={"dice": 2})
    (found,) = audit(league)["collusion"]
    assert found["bots"] == ["ann", "bob"]
    sparing = [each for each in found["evidence"] if each["favour"] == "spares"]
    assert {each["giver"] for each in sparing} == {"ann", "bob"}
    assert all(each["rate"] > 0.8 > 0.2 > each["usual_rate"] for each in sparing)
    games = {game["id"]: game for game in map(json.loads, command("export", league.file).stdout.splitlines())}
    for each in sparing:
        game = games[each["examples"][0]["game"]]
        bidders = [game["bots"][bid["seat"]] for bid in game["rounds"][each["examples"][0]["round"]]["bids"]]
        assert f"{each['taker']} {each['giver']}" in " ".join(bidders)
    together = [game for game in games.values() if {"ann", "bob"} <= set(game["bots"])]
    others_won = sum(game["bots"][game["places"].index(1)] in ("cy", "di") for game in together)
    cost = found["cost"]
    assert (cost["games"], cost["others_won"]) == (len(together), others_won / len(together))
    assert cost["dice"] > 0
    assert cost["together"] < cost["apart"]


def test_a_league_that_has_not_been_run_is_refused(league):
    assert "run it first" in refusal("audit", league.write().file)


def test_a_starter_that_is_missing_is_refused(copiers, tmp_path):
    write(tmp_path / "handout.py", STARTER)
    assert "did you mean 'handout.py'" in refusal("audit", copiers.file, "--starter", tmp_path / "handuot.py")
