"""The manual's examples work, and its links lead somewhere."""

import json
import re
import shlex
import subprocess
import sys

import click
import pytest

from arena.cli import main
from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.game import Bid, Game
from arena.referee.refereed_game import RefereedGame
from docs import make_commands
from tests.support import REPOSITORY, arena

PAGES = [
    REPOSITORY / "README.md",
    *sorted((REPOSITORY / "docs").rglob("*.md")),
    REPOSITORY / "CHANGELOG.md",
    REPOSITORY / "SECURITY.md",
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (REPOSITORY / page).read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def club(tmp_path):
    (tmp_path / "tournaments").mkdir()
    (tmp_path / "tournaments" / "spring.yaml").write_text("bots: [house:threshold, house:honest]\ngames: 20\n")
    return tmp_path


def test_the_readmes_bot_goes_through_the_readmes_commands(club):
    (club / "mybot.py").write_text(blocks("README.md", "python")[0])
    for line in blocks("README.md", "sh")[1].splitlines():
        command, *arguments = shlex.split(line, comments=True)[1:]
        arena(command, *arguments, *(["--seed", 1] if command == "duel" else []), cwd=club)
    assert "mybot" in (club / "results" / "spring" / "site" / "index.html").read_text()


@pytest.mark.parametrize("page", ["docs/reference/rules.md", "docs/reference/python-api.md"])
def test_the_python_examples_run(club, page):
    (example,) = blocks(page, "python")
    assert subprocess.run([sys.executable, "-c", example], cwd=club).returncode == 0


def test_the_example_tournament_file_shows_the_defaults(tmp_path):
    (tmp_path / "full.yaml").write_text(blocks("docs/reference/tournament-files.md", "yaml")[0])
    (tmp_path / "bare.yaml").write_text("bots: []")
    full, bare = (read_tournament(LeaguePaths(tmp_path / name)) for name in ("full.yaml", "bare.yaml"))
    assert (full.seats, full.deals, full.rules, full.limits) == (bare.seats, bare.deals, bare.rules, bare.limits)


def test_the_protocol_page_shows_real_lines():
    _, _, turn, _, reveal, _ = (
        line[2:].encode() + b"\n" for line in blocks("docs/reference/protocol.md", "text")[0].splitlines()
    )
    game = RefereedGame(Game([5, 5]), 0, lambda *_: json.loads(reveal)["hands"])
    game.move(Bid(2, 3))
    game.move(Bid(4, 5))
    assert game.turn_line(0) == turn
    game.move("challenge")
    assert game.reveal_line() == reveal


def test_the_command_reference_is_what_the_help_says():
    assert make_commands.PAGE.read_text(encoding="utf-8") == make_commands.page(), "Run `make docs`."


def test_every_command_is_listed():
    listed = re.findall(r"^### arena (\w+)", make_commands.PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert set(listed) == set(main.commands)


def test_every_option_has_help():
    for context in make_commands.with_subcommands(main, click.Context(main)):
        for parameter in context.command.params:
            if isinstance(parameter, click.Option):
                assert parameter.help, f"{context.command.name} {parameter.opts[0]}"


def test_the_index_lists_every_page():
    index = REPOSITORY / "docs" / "README.md"
    listed = {index.parent / link for link in re.findall(r"\]\(([^)#]+)", index.read_text())}
    assert set(index.parent.rglob("*.md")) - listed == {index}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_links_lead_to_files_and_headings_that_exist(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
