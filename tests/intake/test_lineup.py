"""Paths, globs and names in a tournament file, and where a league keeps its files."""

import json
import os
import shlex
import shutil
import unicodedata
from pathlib import Path

import pytest

from arena.config.paths import LeaguePaths
from tests.commands import command, refusal, sdk_bot, write
from tests.config.helpers import error_from, lineup
from tests.support import LeagueFolder


def names(league, *entries):
    return [bot.name for bot in lineup(league.write(entries).file)]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("../bots/nobody.py", "there is no bot at"),
        ("../bots/Rusty.py", "did you mean 'rusty.py'?"),
        ("../bots/rusty", "did you mean 'rusty.py'?"),
        ("threshold", "write house:threshold"),
        ("house:treshold", "did you mean 'threshold'?"),
        ("house:../arena/sdk", "there is no house bot"),
        ("a.py, b.py", "put each bot on a line of its own"),
        ("x" * 300, "there is no bot at"),
        ("bots/*.py", "it matches no file; paths start from the tournament file's folder"),
        ("../bots/notes.txt", "is not a bot"),
        ("../bots/exotic", "needs no-such-runtime, which is not installed"),
        ("../bots/script", "needs no-such-runtime, which is not installed"),
        ("../bots", "write FOLDER/*.py"),
        ("..", "could read"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_entry_is_refused_by_name_before_any_game(league, entry, words):
    league.bot("rusty.py", "")
    league.bot("notes.txt", "")
    write(league.root / "bots/exotic/bot.yaml", "command: [no-such-runtime]")
    write(league.root / "bots/script", "#!/usr/bin/env no-such-runtime\n", executable=True)
    message = refusal("run", league.write(["house:raw", "house:honest", entry]).file)
    assert f"{league.file}, line 4: {entry}: " in message or f"{entry.removeprefix('..')} needs" in message
    assert words in message
    assert not league.results.exists()


def test_a_bot_cannot_hold_the_results(league):
    bot = write(league.root / "bots/nosy/bot.py", "").parent
    league.write(["house:raw", "../bots/nosy"])
    assert f"could read {bot / 'out'}" in refusal("run", league.file, "--results", bot / "out")


@pytest.mark.parametrize("twin", ["zoë.js", "ZOË.py", "zoe\u0308.py", "submitted/cup/zoë.py"], ids=ascii)
def test_two_bots_with_one_name_are_refused_with_both_paths(league, twin):
    first, second = write(league.root / "zoë.py", ""), write(league.root / "bots" / twin, "")
    message = error_from(names, league, "../zoë.py", "../bots/*" if "/" not in twin else "house:raw")
    assert f"{first} and {second}" in message


def test_too_few_bots_and_too_many(league, monkeypatch):
    assert "has only 1 bot" in error_from(names, league, "house:raw")
    for module in "arena.league.lineup", "arena.intake.listed":
        monkeypatch.setattr(f"{module}.MAX_BOTS", 2)
    assert "at most 2 bots" in error_from(names, league, "house:raw", "house:honest", "house:reader")
    for name in "abc":
        league.bot(f"{name}.py", "")
    assert "matches more than 2 files" in error_from(names, league, "../bots/*.py")


def test_a_glob_skips_litter_other_leagues_entrants_and_what_is_listed_anyway(league):
    for path in "a.py", "b.py", "c/bot.py", "__pycache__/a.pyc", ".hidden.py", "submitted/other/d.py", "Thumbs.db":
        write(league.root / "bots" / path, "")
    assert names(league, "../bots/*") == ["a", "b", "c"]
    assert names(league, "../bots/*", "../bots/*.py", {"name": "Bee", "path": "../bots/b.py"}) == ["Bee", "a", "c"]


def test_paths_may_be_written_in_several_ways(league, monkeypatch):
    for name in "a.py", "b.py", "c.py", "d/bot.py", "e [v2].py", unicodedata.normalize("NFD", "é.py"):
        write(league.root / "bots" / name, "")
    monkeypatch.setenv("HOME", str(league.root))
    entries = [r"..\bots\a.py", str(league.root / "bots/b.py"), "~/bots/c.py", "../bots/d/", "../bots/e [v2].py"]
    assert names(league, *entries, "../bots/é.py") == ["a", "b", "c", "d", "e [v2]", "é"]


def test_spaces_accents_and_the_working_directory_change_nothing(tmp_path, monkeypatch):
    league = LeagueFolder(tmp_path / "Zoë's files [2] (灯)")
    league.bot("mon robôt.py", sdk_bot())
    write(league.root / "bots/dé à coudre/bot.py", sdk_bot(before="open('données/é é.txt')"))
    write(league.root / "bots/dé à coudre/données/é é.txt", "")
    league.write(["../bots/*"], games=4)
    monkeypatch.chdir(tmp_path)
    played = command("run", league.file.relative_to(tmp_path), "-j", 1)
    assert league.results.is_dir()
    assert shlex.split(played.stderr.splitlines()[-1])[-1] == str(league.file.relative_to(tmp_path))
    export = command("export", league.file).stdout
    assert set(json.loads(export.splitlines()[0])["bots"]) == {"mon robôt", "dé à coudre"}
    assert "fault" not in export
    shutil.move(league.root, moved := tmp_path / "moved")
    for folder, file in (
        ("tournaments", "cup.yaml"),
        ("bots", "../tournaments/cup.yaml"),
        (".", "./tournaments/cup.yaml"),
    ):
        monkeypatch.chdir(moved / folder)
        command("run", file)
        assert command("export", file).stdout == export


@pytest.mark.parametrize(("file", "root"), [("club/tournaments/cup.yaml", "club"), ("club/cups/cup.YML", "club/cups")])
def test_results_and_entrants_lie_under_the_root(tmp_path, file, root):
    paths = LeaguePaths(write(tmp_path / file, ""))
    assert (paths.results, paths.submitted) == (tmp_path / root / "results/cup", tmp_path / root / "bots/submitted/cup")
    assert LeaguePaths(paths.file, Path("elsewhere")).results == Path("elsewhere")


def test_an_accent_in_an_ascii_locale_names_the_cause(league):
    league.write([league.bot("é.py", ""), "house:raw"])
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "set LC_ALL=C.UTF-8" in league.run(status=2, env=ascii_only).stderr


def test_a_wrong_tournament_path_is_explained(league, monkeypatch):
    monkeypatch.chdir(league.write().root)
    assert "is a folder" in refusal("run", "tournaments")
    assert "`arena init` lays out" in refusal("run", "nothing.yaml")
    for near in "cup", "cup.yaml", "tournaments/cup":
        assert "did you mean tournaments/cup.yaml?" in refusal("table", near)
    assert "run it first: arena run tournaments/cup.yaml" in refusal("table", "tournaments/cup.yaml")


@pytest.mark.parametrize("name", ["", "a\nb", "\x1b[31m", "\u202eevil", "\u200b", "x" * 65], ids=ascii)
def test_a_name_that_could_not_be_shown_is_refused(league, name):
    assert "a bot's name must have" in error_from(names, league, "house:raw", {"name": name, "path": "house:honest"})


def test_odd_names_stay_text_for_a_bots_author(league):
    odd = ["<script>", "=1+1", "a|b", "007", "-x"]
    command("run", league.write([{"name": name, "path": "house:honest"} for name in odd], seats=5, games=5).file)
    game = json.loads(command("export", league.file).stdout.splitlines()[0])
    story = command("replay", league.file, game["id"]).stdout
    for seat, name in enumerate(game["bots"]):
        assert f"{name} (seat {seat})" in story
        assert command("stats", league.file, "--", name).stdout.startswith(f"{name}: rank")
        hello = command("replay", league.file, game["id"], f"--protocol={name}").stdout.splitlines()[0]
        assert json.loads(hello)["seat"] == seat
