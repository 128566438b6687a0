"""Source in a league."""

import os
import shutil

from arena.intake import ready
from tests.commands import command, write
from tests.support import REPOSITORY, require_tool

C_BOT = (REPOSITORY / "bots" / "examples" / "c_bot.c").read_text()


def test_a_bot_is_built_once_and_its_source_is_what_is_stored(league, tmp_path, monkeypatch):
    require_tool("cc")
    builds, build = [], ready.build
    monkeypatch.setattr(ready, "build", lambda *given, **named: builds.append(1) or build(*given, **named))
    command("submit", write(tmp_path / "bot.c", C_BOT), "--to", league.write(games=4).file, "--name", "Rusty")
    command("run", league.file)
    command("run", league.write(games=6).file)
    assert len(builds) == 1
    assert (league.table()["Rusty"]["games"], league.table()["Rusty"]["faults"]) == (12, 0)
    command("verify", league.file)
    command("source", league.file, "Rusty", tmp_path / "copy")
    assert [(file.name, file.read_text()) for file in (tmp_path / "copy").iterdir()] == [("Rusty.c", C_BOT)]

    shutil.rmtree(league.results / "builds")
    assert "Building 1 bot from source" in command("run", league.write(games=8).file).stderr


def test_a_compile_error_goes_to_its_author_and_stops_no_league(league):
    require_tool("cc")
    broken = league.bot("broken.c", C_BOT.replace("int total", "integer total"))
    report = command("check", league.root / "bots" / "broken.c", status=1).stdout
    assert "FAILED  building" in report
    assert "broken.c:12:5: error: unknown type name" in report
    command("run", league.write([broken, "house:honest"], games=4).file)
    assert league.table()["broken"]["faults_by_kind"] == {"start": 4}
    assert "broken.c:12:5: error" in command("stats", league.file, "broken").stdout
    assert "integer" not in command("export", league.file).stdout
    command("verify", league.file)


def test_a_missing_toolchain_stops_the_run_with_its_install_line_and_blames_nobody(league, tmp_path):
    league.write([league.bot("bot.go", "package main\nfunc main() {}"), "house:honest"])
    refused = league.run(status=2, env=os.environ | {"PATH": str(tmp_path)}).stderr
    assert "needs go, which is not installed; on Debian or Ubuntu: sudo apt install golang-go" in refused
    assert not league.results.exists()
