"""`duel --against`, `--games` and `--keep`."""

import json

import pytest

from tests.commands import command, refusal, sdk_bot, write


def duel(*arguments):
    return json.loads(command("duel", *arguments, "--format", "json", "--seed", 1).stdout)


def exported(folder):
    return [json.loads(line) for line in command("export", folder).stdout.splitlines()]


@pytest.fixture
def short(tmp_path):
    return "--for", write(tmp_path / "short.yaml", "bots: []\nrules: {dice: 2}\n")


def test_the_better_bot_is_found_and_the_cores_change_nothing(short):
    arguments = "house:random_bot", "house:reader", "--against", "house:threshold", "--against", "house:raw", *short
    result = duel(*arguments, "-j", 1)
    assert result == duel(*arguments, "-j", 3)
    assert (result["verdict"], result["seats"]) == ("b_stronger", 2)
    assert result["low"] < result["elo"] < result["high"] < 0
    assert [each["bot"] for each in result["against"]] == ["house:threshold", "house:raw"]
    assert all(each["ahead"][0] < each["ahead"][1] for each in result["against"])


@pytest.mark.parametrize("seats", [2, 4])
def test_both_get_the_same_dice_seats_and_seeds_and_the_kept_games_can_be_read(seats, short, tmp_path):
    twin, kept = write(tmp_path / "twin.py", sdk_bot(before="param('x', 0)")), tmp_path / "kept"
    rivals = "--against", "house:bluffer", "--against", "house:random_bot"
    result = duel(f"{twin}@x=1", twin, *rivals, "--seats", seats, "--games", 39, "--keep", kept, *short)
    games = exported(kept)
    assert result["games"] == len(games) == 40
    assert len({game["id"] for game in games}) == 40
    names = "twin", "twin 2"
    of_a, of_b = ([(game["rounds"], game["places"]) for game in games if name in game["bots"]] for name in names)
    assert len(of_a) == sum(leg["games"] for leg in result["legs"]) / 2 == 20
    assert of_a == of_b
    assert (result["elo"], result["verdict"]) == (0, "undecided")
    assert result["wins"][0] == sum(
        game["places"][game["bots"].index("twin")] == 1 for game in games if "twin" in game["bots"]
    )
    command("verify", kept)
    assert "twin: rank" in command("stats", kept, "twin").stdout
    assert "Round 1" in command("replay", kept / "duel.yaml", games[0]["id"]).stdout


def test_games_fixes_the_length_and_keeping_changes_no_game(short, tmp_path):
    arguments = "house:threshold", "house:random_bot", "--games", 430, *short
    result = duel(*arguments, "--keep", tmp_path / "kept")
    assert result == duel(*arguments)
    assert (result["verdict"], result["games"], len(exported(tmp_path / "kept"))) == ("a_stronger", 430, 430)
    assert "Nothing to play" in command("run", tmp_path / "kept", "--seed", 1).stderr


def test_kept_games_have_the_bots_names_and_get_the_same_answer_from_table(short, tmp_path):
    result = duel("house:threshold", "house:bluffer", "--games", 630, *short, "--keep", tmp_path / "kept")
    table = json.loads(command("table", tmp_path / "kept", "--format", "json").stdout)
    rows = {row["name"]: row for row in table["bots"]}
    a, b = rows["threshold"], rows["bluffer"]
    from_table = a["elo"] - b["elo"], a["low"] - b["high"], a["high"] - b["low"]
    assert (result["elo"], result["low"], result["high"]) == pytest.approx(from_table, abs=0.3)


@pytest.mark.parametrize(("length", "is_warned"), [("--games", False), ("--max-games", True)])
def test_only_a_kept_duel_that_may_stop_early_warns_of_its_tables_interval(tmp_path, length, is_warned):
    said = command("duel", "house:honest", "house:threshold", length, 4, "--keep", tmp_path / "kept", "-j", 1).stderr
    assert ("Trust this interval" in said) == is_warned


def test_a_folder_in_use_is_left_alone(tmp_path):
    mine = write(tmp_path / "notes.txt", "mine")
    for place in tmp_path, mine:
        assert "already in use" in refusal("duel", "house:raw", "house:honest", "--keep", place)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("options", "words"), [(["--games", 10, "--max-games", 10], "not both"), (["--seats", 3], "needs --against")]
)
def test_options_that_conflict_are_refused(options, words):
    assert words in refusal("duel", "house:raw", "house:honest", *options)


def test_a_rival_that_faults_is_named(tmp_path):
    broken = write(tmp_path / "broken.py", sdk_bot("1 / 0"))
    words = command("duel", "house:raw", "house:honest", "--against", broken, "--games", 4).stdout
    assert f"{broken} faulted or forfeited 4 games" in words
