"""`init`, `new` and `source` after a kill, and on a full disk."""

import shutil

import pytest

from tests.commands import command, sdk_bot, write
from tests.disk_trouble import contents, kills, on_a_full_disk
from tests.support import LeagueFolder

IMPORTS = """
from arena.lab.starters import *
from arena.cli import main
import arena.operations.source
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("played"))
    write(league.root / "bots/big/bot.py", sdk_bot())
    write(league.root / "bots/big/data/weights", bytes(200_000))
    league.write(["../bots/big", "house:honest"], games=2, rules={"dice": 1}).run()
    return league


def check_kills(home, action, retry):
    """What `action` makes in `home` is all there or not at all, and a retry needs no cleaning."""

    def reset():
        shutil.rmtree(home)
        home.mkdir()

    command(*retry)
    whole = contents(home)
    for _ in kills(IMPORTS, action, reset):
        if not (left := contents(home, drafts=False)):
            command(*retry)
            left = contents(home)
        assert left == whole


@pytest.mark.parametrize("name", ["mybot.py", "new/folder/mybot.c"])
def test_a_killed_new_leaves_all_or_nothing(tmp_path, name):
    check_kills(tmp_path, f"write_starter_bot(Path({str(tmp_path / name)!r}))", ["new", tmp_path / name])


def test_a_killed_init_of_a_new_folder_leaves_all_or_nothing(tmp_path):
    check_kills(tmp_path, f"lay_out_league(Path({str(tmp_path / 'club')!r}))", ["init", tmp_path / "club"])


def test_a_killed_source_leaves_all_or_nothing(played, tmp_path):
    words = ["source", str(played.file), "big", str(tmp_path / "old")]
    action = f"sys.stdout = open(os.devnull, 'w'); main({words}, standalone_mode=False)"
    check_kills(tmp_path, action, ["source", played.file, "big", tmp_path / "old"])


def test_a_killed_init_among_other_files_has_no_tournament_until_it_is_whole(tmp_path):
    def reset():
        shutil.rmtree(tmp_path)
        write(tmp_path / "bots" / "mine.py", "mine")

    reset()
    command("init", tmp_path)
    whole = contents(tmp_path)
    for _ in kills(IMPORTS, f"lay_out_league(Path({str(tmp_path)!r}))", reset):
        assert contents(tmp_path, drafts=False).items() <= whole.items()
        if not (tmp_path / "tournaments" / "spring.yaml").exists():
            command("init", tmp_path)
            assert contents(tmp_path) == whole
        assert contents(tmp_path, drafts=False) == whole


@pytest.mark.parametrize("arguments", [("new", "a/b.py"), ("new", "b.py"), ("init", "club"), ("init", ".")], ids=str)
def test_a_full_disk_is_one_sentence_and_leaves_nothing(tmp_path, arguments):
    name, path = arguments[0], tmp_path / arguments[1]
    [message] = on_a_full_disk(name, path, room=300).splitlines()
    assert str(path) in message and "draft" not in message
    assert not contents(tmp_path)
    command(name, path)


def test_source_on_a_full_disk_leaves_nothing(played, tmp_path):
    message = on_a_full_disk("source", played.file, "big", tmp_path / "old", room=100_000)
    assert message == f"Error: {tmp_path / 'old'}: File too large\n"
    assert not contents(tmp_path)
