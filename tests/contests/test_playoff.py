import contextlib
import json
import shutil
import sqlite3
import subprocess

import pytest

from arena.config.paths import LeaguePaths
from arena.league import open_results
from arena.store.games import games_in
from arena.store.writer import Writer, open_writer
from tests.commands import command, refusal
from tests.support import ARENA, REPOSITORY, LeagueFolder, raw_bot, wait_until

HOUSE = ["house:threshold", "house:honest", "house:random_bot", "house:bluffer"]


def playoff(league, *options):
    return json.loads(command("playoff", league.file, "--format", "json", *options).stdout)


def ties(result):
    return [tie for each in result["rounds"] for tie in each["ties"]]


def playoff_games(league, results=None):
    with open_results(LeaguePaths(league.file, results)) as (store, _):
        seeds = {each.conditions.seed for each in store.playoffs()}
        blocks = [each for each in store.all_blocks() if each.block.conditions.seed in seeds]
        return {game.id: game.as_dict() for game in games_in(store, blocks)}


def stop_before_the_first_block(league, monkeypatch, *options):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "add_blocks", interrupt)
        assert "same command" in command("playoff", league.file, *options, status=130).stderr


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("playoff"))
    league.write([*HOUSE, league.bot("plain.py", raw_bot())], seats=3, games=6, rules={"dice": 2}, seed=1)
    command("run", league.file)
    return league


@pytest.fixture
def league(league, played):
    """Five bots that have played at tables of three, on a fixed seed."""
    shutil.copytree(played.root, league.root, dirs_exist_ok=True)
    return league


def test_a_playoff_is_played_once_and_leaves_the_league_alone(league):
    def the_league():
        as_json = [command(name, league.file, "--format", "json").stdout for name in ("table", "history", "grades")]
        return [*as_json, command("export", league.file).stdout, command("stats", league.file, "plain").stdout]

    before = the_league()
    result = playoff(league, "--games", 19)
    ranked = [row["name"] for row in json.loads(before[0])["bots"]]
    first, semis, (final,) = (each["ties"] for each in result["rounds"])
    assert [bot["name"] for bot in result["bots"]] == ranked and result["games_per_tie"] == 20
    assert [tie["bots"] for tie in first] == [[ranked[0], None], ranked[3:], [ranked[1], None], [ranked[2], None]]
    assert [tie["bots"] for tie in semis] == [[ranked[0], first[1]["winner"]], ranked[1:3]]
    assert final["bots"] == [tie["winner"] for tie in semis] and result["winner"] == final["winner"]

    games = playoff_games(league)
    for tie in first[1], *semis, final:
        winners = [games[each]["bots"][games[each]["places"].index(1)] for each in tie["games"]]
        assert tie["wins"] == [winners.count(name) for name in tie["bots"]]
        assert winners.count(tie["winner"]) == max(tie["wins"]) >= 10
    assert {len(game["bots"]) for game in games.values()} == {2}
    assert {len(game["rounds"][0]["hands"][0]) for game in games.values()} == {2}
    assert result["winner"] in command("replay", league.file, final["games"][0]).stdout
    assert f"Verified {60 + len(games)} stored games" in command("verify", league.file).stdout
    assert playoff(league) == result
    command("run", league.file)
    assert the_league() == before and playoff_games(league) == games


def test_another_playoff_must_be_asked_for_and_has_new_dice_despite_a_fixed_seed(league):
    first = playoff(league, "--top", 2, "--games", 20)
    for other in ["--top", 4], ["--games", 40], ["--without", "plain"]:
        assert "--new" in refusal("playoff", league.file, *other)
    second = playoff(league, "--top", 2, "--games", 20, "--new")
    games = playoff_games(league)
    hands = [
        [games[each]["rounds"][0]["hands"] for each in ties(result)[0]["games"][:20]] for result in (first, second)
    ]
    assert first["bots"] == second["bots"] and hands[0] != hands[1]
    assert (playoff(league, "--show", 1), playoff(league)) == (first, second)
    assert "has had 2 playoffs" in refusal("playoff", league.file, "--show", 3)
    best, runner_up = (bot["name"] for bot in first["bots"])
    assert playoff(league, "--new", "--top", 2, "--without", best.upper())["bots"][0]["name"] == runner_up


def test_a_killed_playoff_ends_with_the_same_games_although_the_league_changed(league, monkeypatch, tmp_path):
    options = ["--new", "--top", "4", "--games", "202"]
    stop_before_the_first_block(league, monkeypatch, *options)
    undisturbed = shutil.copytree(league.results, tmp_path / "undisturbed")
    wanted = playoff(league, *options, "--results", undisturbed)

    with subprocess.Popen([*ARENA, "playoff", league.file, *options, "-j", "1"], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: playoff_games(league))
        process.kill()
    league.write([*HOUSE[:2], league.bot("plain.py", raw_bot("sys.exit(1)"))], games=2, rules={"dice": 1})
    command("run", league.file)
    assert "began without --no-sandbox" in refusal("playoff", league.file, "--no-sandbox")
    assert playoff(league, "--show", 1)["winner"] is None
    resumed = command("playoff", league.file, *options, "--format", "json")
    assert json.loads(resumed.stdout) == wanted and "The league has changed" in resumed.stderr
    assert playoff_games(league) == playoff_games(league, undisturbed)


@pytest.mark.parametrize(
    ("top_seed_does", "winner", "decided_by", "games", "words"),
    [
        ("", "a", "seed", 102, "as the higher seed, level after 5 tie-breaks"),
        ("if message['game']: answer = {'action': 'fold'}", "b", "tie_break", 22, "after 1 tie-break; a had 18 faults"),
    ],
)
def test_a_level_tie_goes_to_tie_breaks_and_then_to_the_higher_seed(
    league, top_seed_does, winner, decided_by, games, words
):
    """The two bots are the same in a block's first game, which is all that the league and the tie have."""
    league.write(
        [league.bot("a.py", raw_bot(top_seed_does)), league.bot("b.py", raw_bot())], games=2, rules={"dice": 1}
    )
    command("run", league.file)
    (tie,) = ties(playoff(league))
    assert (tie["bots"], tie["winner"], tie["decided_by"], len(tie["games"])) == (["a", "b"], winner, decided_by, games)
    assert words in command("playoff", league.file).stdout


def test_a_refused_playoff_stores_nothing(league):
    before = (league.results / "results.sqlite").read_bytes()
    assert "did you mean" in refusal("playoff", league.file, "--without", "plian")
    all_but_one = [f"--without={name.removeprefix('house:')}" for name in HOUSE]
    assert "at least 2 rated bots" in refusal("playoff", league.file, *all_but_one)
    assert (league.results / "results.sqlite").read_bytes() == before


def test_an_unfinished_league_is_seeded_with_a_warning_and_without_its_unrated_bots(league):
    with contextlib.closing(sqlite3.connect(league.results / "results.sqlite")) as sql, sql:
        sql.execute("DELETE FROM blocks WHERE id > 1")
        sql.execute("DELETE FROM games WHERE block > 1")
        sql.execute("DELETE FROM notes WHERE block > 1")
    done = command("playoff", league.file, "--top", 4)
    assert "only 6 of its 60 games" in done.stderr and "no rated game" in done.stderr and "Only 3 bots" in done.stderr
    with open_writer(league.results):  # Reading the result needs no lock.
        assert command("playoff", league.file, "--top", 4).stdout == done.stdout


def test_verify_finds_a_tie_that_the_earlier_games_do_not_lead_to(league):
    playoff(league, "--top", 3)
    with contextlib.closing(sqlite3.connect(league.results / "results.sqlite")) as sql, sql:
        sql.execute("DELETE FROM blocks WHERE id = 11")  # The league has ten.
    assert "playoff 1 holds" in command("verify", league.file, status=1).stdout


def test_a_league_of_format_1_can_have_a_playoff(tmp_path):
    file = shutil.copytree(REPOSITORY / "tests/released/format-1/sampled", tmp_path / "old") / "cup.yaml"
    before = command("table", file).stdout
    assert "Winner: " in command("playoff", file, "--top", 2).stdout
    assert command("table", file).stdout == before
    command("verify", file)
