import json
import shutil
import subprocess
import threading

import pytest

from arena.config.paths import LeaguePaths
from arena.intake.bots import load_bot
from arena.jobs.tasks import Means
from arena.league import open_league
from arena.league.lineup import load_lineup
from arena.operations import submitting
from arena.register.folder.contents import stranded_folders
from arena.register.programs import as_kept, named_after
from tests.commands import command, refusal, sdk_bot, write
from tests.support import REPOSITORY, raw_bot, require_tool


@pytest.fixture
def cup(league):
    league.write(rules={"dice": 1}, games=4)
    league.submitted = league.root / "bots" / "submitted" / "cup"
    return league


def submit(cup, bot, *options, status=0):
    return command("submit", bot, "--to", cup.file, *options, status=status)


def entrants(cup):
    """The submitted bots that a run would play, by name."""
    with open_league(LeaguePaths(cup.file)) as league:
        return {bot.name: bot.program for bot in load_lineup(league) if bot.path}


def stored_version(cup, name, number):
    """The text of a version that is one file, as `arena source` gives it back."""
    folder = cup.root.parent / f"{name} {number}"
    command("source", cup.file, name, folder, "--version", number)
    (file,) = folder.iterdir()
    return file.read_text()


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".register"}


def test_a_submitted_bot_plays_until_it_is_withdrawn(cup, tmp_path):
    def table():
        command("run", cup.file, "-j", 1)
        return {row["name"] for row in json.loads(command("table", cup.file, "--format", "json").stdout)["bots"]}

    assert "Rusty joined the league." in submit(cup, write(tmp_path / "a.py", sdk_bot()), "--name", "Rusty").stdout
    assert (cup.submitted / "Rusty.py").read_text() == sdk_bot()
    assert table() == {"Rusty", "honest", "threshold"}
    said = command("withdraw", cup.file, "rusty").stdout
    assert table() == {"honest", "threshold"}
    assert "Withdrew Rusty. Its version 1 stays in the register." in said
    assert files_under(cup.submitted) == {}
    assert stored_version(cup, "Rusty", 1) == sdk_bot()


def test_replacing_says_so_and_keeps_the_old_version(cup, tmp_path):
    submit(cup, write(tmp_path / "rusty.py", sdk_bot()))
    assert "already in the league" in submit(cup, tmp_path / "rusty.py").stdout
    assert (
        "RUSTY replaced its previous version" in submit(cup, write(tmp_path / "RUSTY/bot.py", raw_bot()).parent).stdout
    )
    assert list(entrants(cup)) == ["RUSTY"]
    assert files_under(cup.submitted) == {cup.submitted / "RUSTY" / "bot.py": raw_bot().encode()}
    assert [stored_version(cup, "rusty", number) for number in (1, 2)] == [sdk_bot(), raw_bot()]


def test_a_failing_bot_is_refused_and_its_previous_version_stays(cup, tmp_path):
    broken = write(tmp_path / "new" / "rusty.py", sdk_bot("1 / 0"))
    assert submit(cup, broken, status=1).stdout.endswith("rusty was refused.\n")
    assert not cup.submitted.exists()
    submit(cup, write(tmp_path / "rusty.py", sdk_bot()))
    before = files_under(cup.submitted)
    report = submit(cup, broken, status=1).stdout
    assert "ZeroDivisionError" in report
    assert "Its previous version stays" in report
    assert files_under(cup.submitted) == before


def test_the_check_uses_the_leagues_rules(cup, tmp_path):
    submit(cup, write(tmp_path / "five.py", sdk_bot("turn.dice[4]")), status=1)


def test_what_is_stored_is_what_was_checked(cup, tmp_path):
    # Without the sandbox, this bot can spoil its own file while it is being checked.
    source = sdk_bot(before=f"open({str(tmp_path / 'sly.py')!r}, 'w').write('spoilt')")
    submit(cup, write(tmp_path / "sly.py", source), "--no-sandbox")
    assert (tmp_path / "sly.py").read_text() == "spoilt"
    assert (cup.submitted / "sly.py").read_text() == source


BAD_NAMES = [
    "../up",
    "a/b",
    "a\\b",
    "..",
    ".",
    ".accepted",
    "",
    " ",
    "\u200b",
    "a\nb",
    "\x1b[2J",
    "x" * 65,
    "__pycache__",
]


@pytest.mark.parametrize("name", [*BAD_NAMES, "{absolute}", "\U0001f3b2" * 64], ids=ascii)
def test_a_name_cannot_leave_the_folder_or_hide_in_it(cup, tmp_path, name):
    bot = write(tmp_path / "a.py", sdk_bot())
    before = files_under(tmp_path)
    assert "name" in refusal("submit", bot, "--to", cup.file, "--name", name.format(absolute=tmp_path / "out"))
    assert files_under(tmp_path) == before


@pytest.mark.parametrize(
    "name", ["honest", "HONEST", " Honest ", "hon\u200best", "\uff48onest", "ZOE\u0308"], ids=ascii
)
def test_a_listed_name_cannot_be_taken_however_it_is_spelt(cup, tmp_path, name):
    cup.bot("zoë.py", sdk_bot())
    cup.write(["house:honest", "../bots/*.py"])
    bot = write(tmp_path / "a.py", sdk_bot())
    assert "belongs to a bot that cup.yaml lists" in refusal("submit", bot, "--to", cup.file, "--name", name)


def executable(folder):
    subprocess.run([require_tool("cc"), "-o", folder / "c_bot", REPOSITORY / "bots/examples/c_bot.c"], check=True)
    return folder / "c_bot"


def node_file(folder):
    require_tool("node")
    return shutil.copy(REPOSITORY / "bots/examples/node_bot.js", folder)


def python_folder(folder):
    write(folder / "data" / "ok.txt", "ok")
    write(folder / "bot.py", sdk_bot(before="open('data/ok.txt')"))
    return folder


def command_folder(folder):
    executable(folder)
    write(folder / "bot.yaml", "command: [./c_bot]")
    return folder


FORMS = {
    "python": lambda folder: write(folder / "a.py", sdk_bot()),
    "script": lambda folder: write(folder / "a", "#!/usr/bin/env python3\n" + sdk_bot(), executable=True),
    "node": node_file,
    "executable": executable,
    "folder": python_folder,
    "command": command_folder,
    "house": lambda _: "house:reader",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_keeps_its_name_and_can_be_withdrawn(cup, tmp_path, form):
    (tmp_path / "work").mkdir()
    bot, name = FORMS[form](tmp_path / "work"), "<b> Zoë v1.2"
    submit(cup, bot, "--name", name)
    assert entrants(cup) == {name: named_after(as_kept(load_bot(bot, name).program, name), name)}
    command("withdraw", cup.file, name)
    assert entrants(cup) == {}


def test_simultaneous_submissions_leave_one_version_and_lose_none(cup, tmp_path):
    def put(bot):
        with open_league(LeaguePaths(cup.file)) as league:
            submitting.submit(league, bot, Means(), print)

    bots = [load_bot(write(tmp_path / str(number) / "rusty.py", f"{sdk_bot()}# {number}")) for number in range(8)]
    threads = [threading.Thread(target=put, args=[bot]) for bot in bots]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert list(entrants(cup)) == ["rusty"]
    assert len(files_under(cup.submitted)) == 1
    stored = {stored_version(cup, "rusty", number) for number in range(1, 9)}
    assert stored == {f"{sdk_bot()}# {number}" for number in range(8)}


def test_a_version_spoilt_by_hand_can_be_replaced(cup, tmp_path):
    submit(cup, write(tmp_path / "rusty" / "bot.py", raw_bot()).parent)
    (cup.submitted / "rusty" / "bot.py").unlink()
    assert "replaced" in submit(cup, write(tmp_path / "rusty.py", sdk_bot())).stdout
    assert list(entrants(cup)) == ["rusty"]


def test_what_never_was_a_bot_gives_way_to_one_of_its_name(cup, tmp_path):
    (cup.submitted / "rusty").mkdir(parents=True)
    assert "joined" in submit(cup, write(tmp_path / "rusty.py", sdk_bot())).stdout
    assert list(entrants(cup)) == ["rusty"]


def test_a_fixed_seed_draws_a_warning(cup, tmp_path):
    bot = write(tmp_path / "a.py", sdk_bot())
    assert "fixed seed" not in submit(cup, bot).stderr
    command("run", cup.file, "--seed", 7, "-j", 1)
    assert "fixed seed" in submit(cup, bot).stderr
    shutil.rmtree(cup.results)
    cup.write(seed=7, rules={"dice": 1})
    assert "fixed seed" in submit(cup, bot).stderr


def test_a_folder_that_holds_the_league_is_refused(cup):
    write(cup.root / "bot.py", sdk_bot())
    assert "could read" in refusal("submit", cup.root, "--to", cup.file)


def test_only_a_submitted_bot_can_be_withdrawn(cup):
    assert "there are none" in refusal("withdraw", cup.file, "rusty")
    write(cup.submitted / "rusty.py", sdk_bot())
    outside = write(cup.submitted.parent / "other.py", sdk_bot())
    assert "it is listed in" in refusal("withdraw", cup.file, "Honest")
    for name in "../other", "..", ".retired", "rust":
        assert "there is rusty" in refusal("withdraw", cup.file, name)
    assert outside.exists()
    assert list(entrants(cup)) == ["rusty"]


def test_the_bot_that_would_overfill_the_schedule_is_refused_with_the_remedy(cup, tmp_path):
    cup.write([], seats=4, games=4, rules={"dice": 1})
    for number in range(40):
        write(cup.submitted / f"{number}.py", "code")
    bot = write(tmp_path / "rusty.py", sdk_bot())
    said = refusal("submit", bot, "--to", cup.file)
    assert "no room for rusty" in said and "41 bots at 4 seats" in said and "matches_per_bot" in said
    assert "rusty" not in entrants(cup)
    assert "replaced" in submit(cup, bot, "--name", "7").stdout
    cup.write([], seats=4, games=4, rules={"dice": 1}, matches_per_bot=10)
    assert "joined" in submit(cup, bot).stdout


@pytest.mark.parametrize(("limit", "value"), [("MAX_BOTS", 3), ("MAX_LINEUP_BYTES", 100_000)])
def test_so_is_one_that_would_overfill_the_lineup(cup, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(f"arena.league.lineup.{limit}", value)
    write(cup.submitted / "big/bot.py", "#" * 50_000)
    bot = write(tmp_path / "rusty.py", sdk_bot(before="#" * 50_000))
    assert "withdraw some" in refusal("submit", bot, "--to", cup.file)
    assert "replaced" in submit(cup, bot, "--name", "big").stdout


def test_a_renamed_league_says_where_its_bots_are(cup):
    cup.write(["house:honest"])
    write(cup.submitted / "rusty.py", sdk_bot())
    write(cup.submitted.with_name("emptied") / ".retired/a/rusty.py", sdk_bot())
    renamed = LeaguePaths(shutil.copy(cup.file, cup.file.with_stem("final")))
    assert stranded_folders(renamed) == []
    cup.file.unlink()
    assert stranded_folders(renamed) == [cup.submitted]
    for said in refusal("run", renamed.file), refusal("withdraw", renamed.file, "rusty"):
        assert f"bots in {cup.submitted} belong to no" in said and f"move them to {renamed.submitted}" in said
    write(renamed.submitted / "dusty.py", sdk_bot())
    assert stranded_folders(renamed) == []
