"""A name is a label: games, versions, history, tokens and links all follow it."""

import shutil

import pytest

from tests.commands import command, write
from tests.register.helpers import ROSTER, work
from tests.support import bot_of_token


def renamed(game, old, new):
    return game | {"bots": [new if name == old else name for name in game["bots"]]}


@pytest.mark.parametrize("keys", [{}, {"seats": 3, "matches_per_bot": 2, "anchor": "Fjord"}])
def test_a_rename_shows_at_once_everywhere_and_nothing_is_played_again(course, keys):
    course.set(**keys)
    tokens = course.invite()
    course.submit("Fjord", 1), course.submit("Lantern", 2), course.run()
    course.submit("Fjord", 3), course.run()
    games, winner = course.games(), course.json("playoff")["winner"]
    command("report", course.file)

    assert "Renamed Fjord to zebra v1.2" in course.entrants("rename", "ase@example.org", "zebra v1.2")
    for _ in range(2):
        assert course.games() == {key: renamed(game, "Fjord", "zebra v1.2") for key, game in games.items()}
        assert "Nothing to play" in course.run() and "joined" not in course.run()
    command("verify", course.file)
    assert bot_of_token(course.file, tokens["1001"]) == "zebra v1.2"
    assert course.grades("bot", "status")[0] == ("zebra v1.2", "rated")
    assert [each["number"] for each in course.json("stats", "zebra v1.2")["versions"]] == [1, 2]
    history = course.json("history")["tables"]
    assert [sum(row["name"] == "zebra v1.2" for row in table["bots"]) for table in history] == [1, 1]
    assert course.json("playoff")["winner"] == winner.replace("Fjord", "zebra v1.2")
    assert set(course.playing()) == {"zebra v1.2.py", "Lantern.py"}
    assert "exactly like this" in course.submit("zebra v1.2", 3).stdout

    site = course.league.results / "site" / "bots"
    (old,) = site.glob("fjord-*.html")
    command("report", course.file)
    (new,) = site.glob("zebra*.html")
    assert f"url=../bots/{new.name}" in old.read_text()


def test_a_bot_that_takes_a_freed_name_gets_nothing_of_its_last_holder(course):
    course.submit("Fjord", 1), course.run()
    before = course.games()
    course.entrants("rename", "Fjord", "Glacier")
    assert "this is a new entry" in course.submit("Fjord", 1).stderr
    assert "Fjord joined. 12 stored games still count" in course.run()
    assert all(course.games()[key] == renamed(game, "Fjord", "Glacier") for key, game in before.items())
    assert {row["name"]: row["versions"] for row in course.json("table")["bots"]}["Fjord"] == 1

    course.entrants("rename", "Fjord", "Third")
    course.set(bots=["house:honest", "house:threshold", {"name": "Fjord", "path": "house:raw"}])
    assert "Fjord joined. 24 stored games still count" in course.run()
    assert "is taken" in course.refusal("rename", "Third", "fjord")
    course.set()
    course.entrants("rename", "Third", "Fjord")
    assert "Nothing to play" in course.run()
    command("verify", course.file)


def test_a_changed_bot_column_renames_the_entry_in_an_import(course):
    files = {"bergase_1001_51_bot.py": 1, "chenbo_1002_52_bot.py": 2}
    course.import_(files, "--roster", course.roster(ROSTER)), course.run()
    ranks = course.grades("name", "rank")
    said = course.import_(files, "--roster", course.roster(ROSTER.replace("Fjord", "Glacier")))
    assert "The bot Fjord is now named Glacier." in said and "2 unchanged" in said
    assert "Nothing to play" in course.run()
    assert course.grades("bot") == ["Glacier", "Lantern", "Comet"]
    assert sorted(rank for _, rank in ranks[:2]) == sorted(course.grades("rank")[:2])
    assert set(course.playing()) == {"Glacier.py", "Lantern.py"}


def test_a_corrected_name_leaves_one_row_and_one_token(course):
    old = course.invite(ROSTER.replace("Fjord", "Fjrod"))
    course.submit("Fjrod", 1)
    new = course.invite(ROSTER, "--replace")
    assert "The bot Fjrod is now named Fjord." in course.said.stderr
    assert [bot_of_token(course.file, each["1001"]) for each in (old, new)] == [None, "Fjord"]
    course.run()
    assert course.grades("bot", "status") == [("Fjord", "rated"), ("Lantern", "missing"), ("Comet", "missing")]


def test_a_list_may_swap_two_names_and_an_old_list_undoes_no_command(course):
    course.sync(), course.submit("Fjord", 1), course.submit("Lantern", 2), course.run()
    swapped = ROSTER.replace("Fjord", "?").replace("Lantern", "Fjord").replace("?", "Lantern")
    course.sync(swapped)
    assert course.playing() == {"Lantern.py": work(1), "Fjord.py": work(2)}
    assert "Nothing to play" in course.run()
    course.entrants("rename", "1001", "Glacier")
    assert "is named 'Glacier', and not 'Lantern'" in course.sync(swapped)


def test_bots_can_be_copied_in_and_out_of_the_folder_by_hand(course):
    def versions():
        return [(each["number"], each["playing"]) for each in course.entries()["Glacier"]["versions"]]

    course.sync(), course.submit("Fjord", 1), course.run()
    course.entrants("rename", "Fjord", "Glacier")
    write(course.submitted / "Glacier.py", work(2)), write(course.submitted / "Guest" / "bot.py", work(3))
    assert "Guest joined; Glacier changed" in course.run()
    assert versions() == [(1, False), (2, True)]
    (course.submitted / "Glacier.py").unlink()
    assert course.grades("bot", "status")[::3] == [("Glacier", "rated"), ("Guest", "rated")]
    assert course.playing_file("Glacier.py") == work(2)  # A student's work leaves only by a command.
    shutil.rmtree(course.submitted / "Guest")
    assert "Guest left" in course.run() and course.grades("bot") == ["Glacier", "Lantern", "Comet"]
    course.entrants("use", "Glacier", 1)
    assert course.playing_file("Glacier.py") == work(1) and versions() == [(1, True), (2, False)]


def test_a_version_has_one_number_even_if_an_earlier_one_never_played(course, tmp_path):
    course.submit("Fjord", 1), course.submit("Fjord", 2), course.run()
    assert [each["number"] for each in course.json("stats", "Fjord")["versions"]] == [2]
    for number in 1, 2:
        command("source", course.file, "Fjord", tmp_path / str(number), "--version", number)
        assert (tmp_path / str(number) / "Fjord.py").read_text() == work(number)
