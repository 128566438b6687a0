"""From format 1, whose tallies say nothing of legs, and whose register has no workbench."""

import contextlib
import json
import shutil
import sqlite3

import pytest

from arena.database import Database, new_database
from arena.store.formats import REGISTER
from tests.commands import command, refusal
from tests.disk_trouble import on_a_full_disk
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
    return [command(*each).stdout for each in (["table", file, "--format", "json"], ["export", file], ["verify", file])]


def test_reading_changes_nothing_and_a_run_migrates_to_the_same_results(file):
    released = store_of(file).read_bytes()
    before = results(file)
    assert store_of(file).read_bytes() == released
    assert "Nothing to play" in command("run", file).stderr
    after = results(file)
    assert (sql(file, "PRAGMA user_version"), after[1:]) == ([(2,)], before[1:])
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


def test_a_register_of_format_1_gains_its_new_tables_and_keeps_its_rows(tmp_path):
    with new_database(path := tmp_path / REGISTER.file_name, REGISTER._replace(version=1, added="")) as old:
        old.query("INSERT INTO entries (name, folded) VALUES ('Ada', 'ada')")
    with contextlib.closing(Database(path, REGISTER)) as register:
        assert (register.version, register.query("SELECT * FROM drafts")) == (2, [])
        assert register.query("SELECT name FROM entries") == [("Ada",)]
