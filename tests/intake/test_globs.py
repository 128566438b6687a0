import glob
import itertools
from pathlib import Path

import pytest

from arena.intake import globs
from tests.commands import refusal, write
from tests.config.helpers import lineup


def test_globs_match_what_pythons_do(tmp_path):
    root = tmp_path / "root"
    for name in "a.py", "B.py", ".h.py", "a/a.py", "a/b/c.py", "a/a/a/a.py", ".d/a.py", "[x]/a.py":
        write(root / name, "")
    (root / "link").symlink_to("a/b")
    (root / "broken.py").symlink_to("nowhere")
    parts = ["*", "**", "a", "*.py", ".*", "[aB]*", "?", "."]
    for count, end, start in itertools.product([1, 2, 3], ["", "/"], ["", f"{root}/", "../root/"]):
        for chosen in itertools.product(parts, repeat=count):
            if chosen[0] != "**" or start:  # Python leaves out the folder where it starts, but only if it is unnamed.
                pattern = start + "/".join(chosen) + end
                expected = {root / path for path in glob.glob(pattern, root_dir=root, recursive=True)}  # noqa: PTH207
                found = globs.Globs(root, Path("none"), lambda _: False).matches(pattern)
                assert set(found) == expected, pattern


@pytest.mark.parametrize("pattern", ["*/" * 2000, "**/" * 2000, "[" * 100_000], ids=lambda text: text[:3])
def test_an_endless_glob_is_refused_in_a_line(league, pattern):
    message = refusal("run", league.write([pattern]).file)
    assert "a glob may have at most 1,000 characters" in message
    assert len(message) < 400


def test_a_loop_of_links_is_named(league):
    league.bot("a.py", "")
    for name in "again", "more":
        (league.root / "bots" / name).symlink_to(".")
    message = refusal("run", league.write(["../bots/**/*.py"]).file)
    assert "leads back to a folder that holds it" in message and ("again" in message or "more" in message)


@pytest.mark.parametrize("pattern", ["../bots/**/*.c", "../bots/" + "*/../" * 30 + "*.c"], ids=["large", "doubling"])
def test_a_search_that_is_too_wide_is_refused(league, monkeypatch, pattern):
    monkeypatch.setattr(globs, "MAX_SEARCHED_BY_ONE", 50)
    for number in range(30):
        write(league.root / "bots" / str(number) / "notes", "")
    assert "searches more than 50 files and folders" in refusal("run", league.write([pattern]).file)


def test_the_globs_of_a_file_share_a_bound(league, monkeypatch):
    monkeypatch.setattr(globs, "MAX_SEARCHED_BY_ALL", 50)
    league.bot("a.py", "")
    assert "use fewer of them" in refusal("run", league.write([f"../bots/[a{n}].py" for n in range(50)]).file)


def test_submitted_bots_and_litter_are_not_searched(league, monkeypatch):
    monkeypatch.setattr(globs, "MAX_SEARCHED_BY_ONE", 50)
    for folder, number in itertools.product(["submitted/other", "__pycache__"], range(60)):
        write(league.root / "bots" / folder / f"{number}.py", "")
    write(league.root / "bots" / "deep" / "down" / "a.py", "")
    assert [bot.name for bot in lineup(league.write(["../bots/**/**/*.py", "house:raw"]).file)] == ["a", "raw"]
