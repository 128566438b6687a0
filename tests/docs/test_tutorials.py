"""Follows the bot author's pages as a reader would: saves each titled file, and types each command into a shell.

Each line of output that a page shows must appear, apart from its figures and game ids.
"""

import doctest
import json
import re
import shlex
import subprocess
import sys

import pytest

from arena import sdk
from tests.commands import write
from tests.support import REPOSITORY, arena

DOCS = REPOSITORY / "docs"
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.M | re.S)
GAME_ID = re.compile(r"\b[0-9a-f]{12}\b")
# The reader's dice are random, and these are not, so that the test is steady. Long commands are cut short,
# but not the duels whose verdicts the guide shows.
ADDED = {
    "run": "--seed 1",
    "review": "--games 2",
    "duel": "--seed 1",
    "duel mybot.py old.py --against": "--games 4",
    "measure": "--seed 1 --games 16",
    "tune": "--seed 1 --games 180",
    "play --hints": "--seed 1",
}


def type_in(typed, folder):
    """Returns what it printed. Unless it needs a shell, `arena` has a warm start."""
    typed += "".join(f" {more}" for start, more in ADDED.items() if typed.startswith(f"arena {start}"))
    if typed.startswith("arena ") and ">" not in typed:
        return arena(*shlex.split(typed)[1:], cwd=folder, input="").stdout
    shell = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}; arena() {{ python -m arena "$@"; }}; {typed}'
    done = subprocess.run(["bash", "-c", shell], cwd=folder, input="", capture_output=True, text=True)
    assert done.returncode == 0, f"{typed}\n{done.stdout}{done.stderr}"
    return done.stdout


def wording(text):
    masked = re.sub(r"[-+>]?\d[\d,.]*", "#", GAME_ID.sub("0", text))
    return {" ".join(line.split()) for line in masked.splitlines()} - {"", "..."}


def follow(page, folder):
    ids = {}  # from the page's game ids to this run's
    for language, title, text in BLOCK.findall(page.read_text()):
        if "." in title:
            write(folder / title, text)
        for session in re.split(r"^\$ ", text, flags=re.M)[1:] if language == "console" else []:
            typed, _, shown = session.partition("\n")
            printed = type_in(GAME_ID.sub(lambda found: ids[found[0]], typed), folder)
            assert wording(shown) - wording(printed) == set(), f"{typed}\n{printed}"
            ids.update(zip(GAME_ID.findall(shown), GAME_ID.findall(printed), strict=False))


@pytest.mark.parametrize("page", ["authors/writing-a-bot.md", "reference/sdk.md"])
def test_the_page_can_be_followed_in_an_empty_folder(page, tmp_path):
    follow(DOCS / page, tmp_path)
    assert list(tmp_path.iterdir())


@pytest.mark.parametrize("page", ["authors/workbench.md", "authors/writing-a-bot.md"])
def test_the_tutorial_quotes_the_starter(page):
    (quoted,) = [text for _, title, text in BLOCK.findall((DOCS / page).read_text()) if "starter" in title]
    starter = (REPOSITORY / "arena/languages/starters/starter.py").read_text()
    assert quoted in re.sub(r"\s*#.*", "", starter)


def test_the_references_figures():
    (text,) = [
        text for language, _, text in BLOCK.findall((DOCS / "reference/sdk.md").read_text()) if language == "pycon"
    ]
    assert (
        not doctest.DocTestRunner()
        .run(doctest.DocTestParser().get_doctest(text, {}, "reference/sdk.md", None, 0))
        .failed
    )


def test_the_reference_covers_all_that_is_public():
    page = (DOCS / "reference/sdk.md").read_text()
    members = [name for name in dir(sdk.Turn) if not name.startswith("_")]
    assert [name for name in [*sdk.__all__, *members] if not re.search(rf"`(Turn\.)?{name}[`(]", page)] == []
    for record in sdk.Bid, sdk.PlacedBid, sdk.Rules, sdk.Hello, sdk.Reveal, sdk.GameOver:
        assert f"| `{record.__name__}` | {', '.join(f'`{field}`' for field in record._fields)} |" in page


def test_the_audit_knows_the_bots_that_the_manual_prints(league):
    pages = [(DOCS / name).read_text() for name in ("authors/writing-a-bot.md", "reference/sdk.md")]
    printed = {title: text for page in pages for _, title, text in BLOCK.findall(page)}
    copies = {f"{student}{title}": printed[title] for title in ("mybot.py", "learner.py") for student in "ab"}
    league.write([league.bot(name, f"{source}# {name}\n") for name, source in copies.items()], games=2).run()
    found = json.loads(league.arena("audit", "--format", "json").stdout)
    assert found["copies"] == []
    assert {follower["bot"]: follower["follows"] for follower in found["followers"]} == {
        "amybot": "the bot in the authors' guide",
        "bmybot": "the bot in the authors' guide",
        "alearner": "the SDK's learner",
        "blearner": "the SDK's learner",
    }
