"""Stored results: their format, damage to them, and `arena verify`."""

import contextlib
import shutil
import sqlite3

import pytest

from arena.game import PlacedBid
from arena.referee.records import Record
from arena.store.codec import pack, unpack
from tests.support import LeagueFolder, raw_bot


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("league"))
    flaky = league.bot("flaky.py", raw_bot("assert message['game'] not in (2, 5, 6, 7)"))
    league.write(["house:threshold", "house:reader", flaky], seats=3, games=30, seed=1).run()
    return league


@pytest.fixture
def copy(played, tmp_path):
    shutil.copytree(played.root, tmp_path / "copy")
    league = LeagueFolder(tmp_path / "scratch")
    league.file, league.results = (
        tmp_path / "copy" / path.relative_to(played.root) for path in (played.file, played.results)
    )
    return league


def sql(league, statement, *parameters):
    with contextlib.closing(sqlite3.connect(league.results / "results.sqlite")) as database, database:
        return database.execute(statement, parameters).fetchall()


def test_an_honest_store_verifies_faults_and_forfeits_included(played):
    assert played.table()["flaky"]["faults"] == 3 * 6
    assert "Verified 30 stored games" in played.arena("verify").stdout


def test_only_its_owner_can_read_the_store_and_the_seed_is_nowhere_else(league):
    league.write().run("--seed", "top-secret")
    assert (league.results / "results.sqlite").stat().st_mode & 0o077 == 0
    shared = [league.results / name for name in ("run.log", "table.md", "table.csv")]
    assert not any(
        "top-secret" in text for text in [*(file.read_text() for file in shared), league.arena("export").stdout]
    )


def alter_a_die(record):
    first, *rest = record.rounds[0].hands[0]
    record.rounds[0].hands[0] = (first % 6 + 1, *rest)


def alter_a_bid(record):
    seat, _, face = record.rounds[0].bids[-1]
    record.rounds[0].bids[-1] = PlacedBid(seat, 99, face)


def alter_a_place(record):
    record.places = [*record.places[1:], record.places[0]]


def alter_a_loser(record):
    record.rounds[0].losers = [(record.rounds[0].losers[0] + 1) % 3]


@pytest.mark.parametrize(
    ("alter", "complaint"),
    [
        (alter_a_die, "the seed gives"),
        (alter_a_bid, "round 1 can't have gone as stored"),
        (alter_a_place, "has the places"),
        (alter_a_loser, "round 1 has losers"),
    ],
)
def test_verify_names_the_first_game_that_was_altered(copy, alter, complaint):
    first = copy.games()[4]["id"]
    records = unpack(sql(copy, "SELECT data FROM games")[0][0], list[Record])
    alter(records[4])
    alter(records[9])
    sql(copy, "UPDATE games SET data = ?", pack(records))
    report = copy.arena("verify", status=1).stdout
    assert f"game {first}" in report
    assert complaint in report


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("UPDATE blocks SET tally = zeroblob(length(tally))", "the tally of"),
        ("UPDATE games SET data = substr(data, 1, 50)", "is damaged"),
        ("DELETE FROM games", "is damaged"),
        ("DELETE FROM matches", "is damaged"),
        ("UPDATE matches SET conditions = replace(conditions, '1000', '5')", "not those that it was played with"),
        ("UPDATE snapshots SET program = (SELECT min(program) FROM snapshots)", "doesn't match its hash"),
    ],
)
def test_verify_finds_other_changes_too(copy, statement, complaint):
    sql(copy, statement)
    assert complaint in copy.arena("verify", status=1).stdout


def test_a_table_is_made_from_the_tallies_alone_and_notices_a_spoilt_one(copy):
    before = copy.table()
    sql(copy, "DELETE FROM games")
    assert copy.table() == before
    sql(copy, "UPDATE blocks SET tally = zeroblob(length(tally))")
    assert "is damaged" in copy.arena("table", status=2).stderr


def test_a_newer_format_is_refused_untouched(copy):
    sql(copy, "PRAGMA user_version = 99")
    before = (copy.results / "results.sqlite").read_bytes()
    for command in "run", "table":
        assert "format 99, from a newer Arena" in copy.arena(command, status=2).stderr
    assert (copy.results / "results.sqlite").read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data[:-4096] + b"\xff" * 4096,
    ],
    ids=["emptied", "replaced", "cut short", "a page spoilt"],
)
def test_a_damaged_store_is_named_and_never_overwritten(copy, damage):
    file = copy.results / "results.sqlite"
    damaged = damage(file.read_bytes())
    file.write_bytes(damaged)
    assert "is damaged" in copy.run("--seed", 2, status=2).stderr
    assert file.read_bytes() == damaged
