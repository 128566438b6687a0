"""From format 1, whose tallies say nothing of legs, and from format 2, which has fewer tables."""

import contextlib
import json
import shutil
import sqlite3

import pytest

from arena.store.reader import Store
from arena.store.writer import open_writer
from tests.commands import command, refusal
from tests.disk_trouble import on_a_full_disk
from tests.store.format_2 import rewrite_in_format_2
from tests.support import REPOSITORY


@pytest.fixture(params=["two-seats", "sampled"])
def file(request, tmp_path):
    return shutil.copytree(REPOSITORY / "tests/released/format-1" / request.param, tmp_path / "league") / "cup.yaml"


def store_of(file):
    return file.parent / "results" / "cup" / "results.sqlite"


def sql(file, statement):
    with contextlib.closing(sqlite3.connect(store_of(file))) as database, database:
        return database.execute(statement).fetchall()


def results(file):
    """The table, the games, and what `verify` says of them. Its next line is about the register, if there is one."""
    table = command("table", file, "--format", "json").stdout
    return [table, command("export", file).stdout, command("verify", file).stdout.splitlines()[0]]


def test_reading_changes_nothing_and_a_run_migrates_to_the_same_results(file):
    released = store_of(file).read_bytes()
    before = results(file)
    assert store_of(file).read_bytes() == released
    assert "Nothing to play" in command("run", file).stderr
    after = results(file)
    assert (sql(file, "PRAGMA user_version"), after[1:]) == ([(3,)], before[1:])
    old, new = ({row["name"]: row for row in json.loads(each[0])["bots"]} for each in (before, after))
    twins = ["Zoë", "wary"] if "Zoë" in old else []  # A run finds that these are one file, and pools their ratings.
    assert twins or after == before
    for name, row in old.items():
        same = ["games", "wins", "faults", *([] if name in twins else ["elo", "low", "high"])]
        assert [new[name][key] for key in same] == [row[key] for key in same]
    for name in twins:
        assert new[name]["elo"] == pytest.approx(sum(old[each]["elo"] for each in twins) / 2, abs=0.1)


def test_a_migration_that_fills_the_disk_leaves_format_1_whole(file):
    before = results(file)
    on_a_full_disk("run", file, room=6000)
    assert (sql(file, "PRAGMA user_version"), results(file)) == ([(1,)], before)


def test_a_migration_does_not_hide_a_tally_that_was_wrong(file):
    sql(file, "UPDATE blocks SET tally = (SELECT max(tally) FROM blocks)")
    damaged = store_of(file).read_bytes()
    assert "doesn't match its games" in refusal("run", file)
    assert store_of(file).read_bytes() == damaged


@pytest.fixture(params=["class", "term", "four-seats"])
def format_2(request, tmp_path):
    return shutil.copytree(REPOSITORY / "tests/released/format-2" / request.param, tmp_path / "league") / "cup.yaml"


def contents(store):
    blocks = [(stored, store.tally(stored), store.records(stored)) for stored in store.all_blocks()]
    counted = list(store.counted_blocks(store.last_schedule()))
    return store.history(), store.playoffs(), store.finals(), store.versions(), blocks, counted


def test_a_reader_of_format_2_changes_nothing_and_reads_on_while_a_writer_migrates(format_2):
    released = store_of(format_2).read_bytes()
    with Store(store_of(format_2).parent) as reader:
        before = contents(reader)
        assert store_of(format_2).read_bytes() == released
        with open_writer(store_of(format_2).parent) as writer:
            writer.note_register("any change migrates")
        assert contents(reader) == before
    assert sql(format_2, "PRAGMA user_version") == [(3,)]
    assert len(sql(format_2, "SELECT * FROM history")) == len(before[0])
    assert {key for (key,) in sql(format_2, "SELECT key FROM league")} - {"provisional"} == {
        "schedule",
        "secret",
        "register",
    }
    sql(format_2, "DELETE FROM league WHERE key = 'register'")  # It names none, so a run would take that for lost.
    assert "Nothing to play" in command("run", format_2).stderr


def test_a_migration_that_fills_the_disk_leaves_format_2_whole(format_2):
    before = results(format_2)
    on_a_full_disk("run", format_2, room=6000)
    assert (sql(format_2, "PRAGMA user_version"), results(format_2)) == ([(2,)], before)


@pytest.mark.parametrize("deadline", [None, "2020-03-01 23:59 Europe/Oslo"])
def test_finals_are_migrated_with_their_results_and_deadline(league, deadline):
    league.write(games=2, **({"deadline": deadline} if deadline else {}))
    command("final", league.file)
    command("final", league.file, "--new")
    with Store(league.results) as store:
        finals = store.finals()
    assert [(final.number, final.deadline) for final in finals] == [(1, deadline), (2, deadline)]
    rewrite_in_format_2(league.results)
    with open_writer(league.results) as writer:
        assert (writer.database.version, writer.finals()) == (2, finals)
        writer.migrate()
        assert (writer.database.version, writer.finals()) == (3, finals)
