"""A match's id names its stored games and decides its dice, so a later Arena must arrive at the same one."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.referee.scripted import make_block
from tests.support import REPOSITORY, arena

NEW_FIELDS = [
    ("game/rules.py", "    spot_on: bool = True\n", "    palifico: bool = False\n"),
    ("referee/block.py", "    memory_mb: int = 512\n", "    disk_mb: int = 0\n"),
    ("referee/block.py", "    dice_version: int = 1\n", "    mirrored: bool = True\n"),
]
IDS_WITH_NEW_FIELDS = """
from arena.game import Rules
from arena.referee.block import *
for rules, limits, more in [
    ({}, {}, {}), ({"palifico": True}, {}, {}), ({}, {"disk_mb": 1}, {}), ({}, {}, {"mirrored": False})
]:
    conditions = Conditions("seed", Rules(**rules), Limits(**limits), True, **more)
    print(match_id(match_key(conditions, (Identity("bot0", "hash"), Identity("bot1", "hash")))))
"""
RELEASED_ID = "a18cd9ed4913c91d888b"


@pytest.fixture(scope="module")
def later_arena(tmp_path_factory):
    """Options that run a copy of Arena with one more rule, one more limit and one more condition."""
    folder = tmp_path_factory.mktemp("later")
    shutil.copytree(REPOSITORY / "arena", folder / "arena")
    (folder / "bots").symlink_to(REPOSITORY / "bots")
    for name, line, new_line in NEW_FIELDS:
        source = (folder / "arena" / name).read_text()
        assert source.count(line) == 1
        (folder / "arena" / name).write_text(source.replace(line, line + new_line))
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder)}}


def test_an_id_is_the_one_that_format_1_gave():
    assert make_block().match == RELEASED_ID


def test_a_new_field_joins_the_id_only_when_it_is_set(later_arena):
    ids = subprocess.check_output([sys.executable, "-c", IDS_WITH_NEW_FIELDS], text=True, **later_arena).split()
    assert ids[0] == RELEASED_ID
    assert len(set(ids)) == 4


@pytest.mark.parametrize("name", ["two-seats", "sampled"])
def test_with_new_fields_a_released_league_verifies_and_replays_nothing(later_arena, tmp_path, name):
    (file,) = shutil.copytree(REPOSITORY / "tests/released/format-1" / name, tmp_path / name).rglob("cup.yaml")
    arena("verify", file, **later_arena)
    assert "Nothing to play" in arena("run", file, **later_arena).stderr
