"""One flipped bit, anywhere in the file. If `verify` passes, the standings and the export are what was played."""

import contextlib
import random
import sqlite3

import pytest
from click.testing import CliRunner

from arena.cli import main
from tests.commands import command, refusal
from tests.support import LeagueFolder, raw_bot


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("league"))
    bots = [league.bot(f"{name}.py", raw_bot("assert message['game'] != 1" * (name == "c"))) for name in "abc"]
    league.write(bots, games=6, seed=1, rules={"dice": 1}, matches_per_bot=2).run()
    league.store = league.results / "results.sqlite"
    league.sound = league.store.read_bytes()
    return league


def outcome(league, *arguments):
    result = CliRunner().invoke(main, [arguments[0], str(league.file), *arguments[1:]], catch_exceptions=False)
    return result.exit_code, result.stdout


def flip(league, position, bit):
    damaged = bytearray(league.sound)
    damaged[position] ^= 1 << bit
    league.store.write_bytes(damaged)
    return bytes(damaged)


def test_no_flipped_bit_changes_a_result_unnoticed_or_gives_a_traceback_or_is_written_to(played, tmp_path):
    readings = [("table", "--format", "json", "--cross"), ("export",)]
    played.store.write_bytes(played.sound)
    truth = [outcome(played, *each) for each in readings]
    renamed = tmp_path / "renamed.yaml"
    renamed.write_text(played.file.read_text().replace("../", f"{played.root}/") + "name: Another")
    generator = random.Random(1)
    # Most of a small file is empty, so most flips go where something is stored.
    in_use = [position for position, byte in enumerate(played.sound) if byte]
    positions = [*generator.sample(in_use, 260), *generator.sample(range(len(played.sound)), 30), *range(0, 100, 3)]
    found = 0
    for position in positions:
        damaged = flip(played, position, generator.randrange(8))
        read = [outcome(played, *each) for each in readings]
        outcome(played, "stats", "c")
        assert all(ours == true or ours[0] != 0 for ours, true in zip(read, truth, strict=True)), position
        if outcome(played, "verify")[0] == 0:
            assert read == truth, position
        else:
            found += 1
            assert (
                CliRunner()
                .invoke(main, ["run", str(renamed), "--results", str(played.results)], catch_exceptions=False)
                .exit_code
            ), position
            assert played.store.read_bytes() == damaged, position
    assert found > 200


def test_a_block_that_the_index_hides_is_noticed_by_every_command(played):
    played.store.write_bytes(played.sound)
    with contextlib.closing(sqlite3.connect(played.store)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name LIKE '%autoindex_blocks%'").fetchone()
        (match,) = database.execute("SELECT max(match) FROM blocks").fetchone()
    damaged = flip(played, played.sound.index(match.encode(), (page - 1) * 4096) + 19, 6)
    assert "is damaged" in command("verify", played.file, status=1).stdout
    assert all("is damaged" in refusal(name, played.file) for name in ("table", "export", "run"))
    assert played.store.read_bytes() == damaged
