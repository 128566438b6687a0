"""A league keeps the house bots that it has played, whatever an upgrade does to them."""

import shutil

import pytest

from arena.api import load_tournament
from arena.intake import bots
from arena.store.house_bots import is_house_bot
from arena.store.migration import RELEASED_HOUSE_BOTS
from arena.store.reader import Store
from tests.commands import command, write
from tests.store.format_2 import rewrite_in_format_2

FILES = {"reader": "reader.py", "balanced": "champion/bot.py", "threshold": "threshold.py"}


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Gives a function that changes a house bot, as a later release might."""
    house = shutil.copytree(bots.house_folder(), tmp_path / "house")
    monkeypatch.setattr(bots, "house_folder", lambda: house)

    def change(name):
        file = house / FILES[name]
        file.write_text(file.read_text() + "# improved\n")

    return change


def plays_as(league, listing, **rules):
    """Run the league with this listing under the name Rival, and return the hash that played."""
    league.write([{"name": "Rival", **listing}, "house:honest"], games=2, seed=1, rules=rules)
    load_tournament(league.file).run(jobs=1)
    with Store(league.results) as store:
        return store.last_schedule().find_bot("Rival").hash


def today(reference):
    return bots.load_bot(reference).identity.hash


@pytest.mark.parametrize("name", ["reader", "balanced"])
@pytest.mark.parametrize("from_format_2", [False, True])
def test_a_league_keeps_its_house_bot_until_its_rules_change(name, from_format_2, league, upgrade, monkeypatch):
    listing = {"path": f"house:{name}"}
    played = plays_as(league, listing)
    if from_format_2:
        rewrite_in_format_2(league.results)
        without_params = bots.load_bot(f"house:{name}").program.with_params("").content_hash()
        monkeypatch.setitem(RELEASED_HOUSE_BOTS, without_params, bots.house_bots()[name].stem)
    upgrade(name)
    assert plays_as(league, listing) == played
    assert plays_as(league, listing) == played  # by the pin that a migration has just made, too
    assert plays_as(league, listing, calza=True) == today(f"house:{name}") != played


@pytest.mark.parametrize(
    ("listing", "reference"),
    [
        ({"path": "house:reader"}, "house:reader"),
        ({"path": "house:threshold", "params": {"doubt": 0.4}}, "house:threshold@doubt=0.4"),
    ],
)
def test_another_listing_under_the_same_name_is_todays_bot(listing, reference, league, upgrade):
    plays_as(league, {"path": "house:threshold"})
    upgrade("threshold")
    assert plays_as(league, listing) == today(reference)


def test_a_house_bot_that_leaves_and_returns_is_the_one_that_played(league, upgrade):
    played = plays_as(league, {"path": "house:threshold"})
    command("run", league.write(["house:honest", "house:raw"], games=2, seed=1).file)
    upgrade("threshold")
    assert plays_as(league, {"path": "house:threshold"}) == played


def test_a_copy_of_a_house_bot_is_one_and_the_starter_is_not(tmp_path):
    def copy_of(name):
        original = bots.house_bots_and_starter()[name]
        return bots.load_bot(write(tmp_path / original.name, original.read_bytes()))

    assert is_house_bot(copy_of("reader"))
    assert not is_house_bot(copy_of("starter"))
    assert is_house_bot(bots.load_bot(bots.house_bots()["champion"]))  # a folder, listed by its path
