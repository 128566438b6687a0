"""What students hand in by habit either plays, or is told its real cause."""

import pytest

from arena.intake.bots import load_bot
from arena.intake.wrapping import with_wrapped_paths
from arena.program import File, Program
from tests.commands import command, sdk_bot, write
from tests.intake.helpers import handed_in, paths_of, why_refused, zip_of

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 12345\n"
NOTEBOOK = '{"cells": [], "nbformat": 4}'


def folder_of(tmp_path, files):
    for path, content in files.items():
        write(tmp_path / "mybot" / path, content)
    return tmp_path / "mybot"


def cause_for(tmp_path, files):
    return command("check", folder_of(tmp_path, files), status=1).stdout.split("Likely cause: ")[1]


@pytest.mark.parametrize(
    ("folder", "code"),
    [
        ("src", "open('src/table.json'); open('table.json')"),
        ("src", "name = 'table'; open(f'./src/{name}.json')"),
        ("src", "from src.odds import HALF"),
        ("my bot/code", "open('my bot/code/table.json')"),
        ("code", "import os; open(os.path.join('code', 'table.json'))"),
        ("code", "from pathlib import Path; (Path('code') / 'table.json').read_text()"),
    ],
)
def test_a_bot_reaches_its_files_through_the_folder_that_wrapped_it(tmp_path, folder, code):
    own = {"main.py": sdk_bot(before=code), "odds.py": "HALF = 0.5", "table.json": "{}"}
    files = {f"{folder}/{path}": text for path, text in own.items()} | {"README.md": "Run it from here."}
    archive = write(tmp_path / "mybot.zip", zip_of(files))
    assert "mybot passed." in command("check", archive).stdout
    unwrapped = Program(tuple(File(path, False, text.encode()) for path, text in own.items()), (), is_folder=True)
    assert load_bot(archive).identity.hash == unwrapped.content_hash()


def test_such_a_bot_plays_in_a_league(league):
    files = {"src/main.py": sdk_bot(before="open('src/table.json')"), "src/table.json": "{}", "README.md": "x"}
    folder_of(league.root / "bots", files)
    league.write(["house:honest", "../bots/mybot"], games=4).run()
    assert [row["faults"] for row in league.table().values()] == [0, 0]


@pytest.mark.parametrize(
    "path", ["table.json", "/tmp/table.json", "../table.json", "a/../../table.json", "data/table.json", "a/other.json"]
)
def test_no_copy_is_made_outside_the_bot_or_among_its_own_files(path):
    program = handed_in({"bot.py": f"open('{path}')", "table.json": "{}", "data/x": ""})
    assert with_wrapped_paths(program) == program


def test_copies_never_clash_and_stay_within_twice_the_limit_for_a_bot():
    program = handed_in({"bot.py": "'a/t', 'a/t/t', 'b/t/t', 'b/t', 'c/t'", "t": bytes(30 << 20)})
    assert paths_of(with_wrapped_paths(program)) == ["bot.py", "t", "a/t", "b/t/t"]


@pytest.mark.parametrize(
    "code",
    [
        "open('table.txt')",
        r"open('data\\table.txt')",
        "open('data/Table.TXT')",
        "open('C:/Users/ann/table.txt')",
        "import numpy; numpy.loadtxt('table.txt')",
    ],
)
def test_a_file_that_is_elsewhere_in_the_bot_is_pointed_to(tmp_path, code):
    assert "the path is data/table.txt." in cause_for(tmp_path, {"bot.py": code, "data/table.txt": "1"})


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("weights.npy", "import numpy; numpy.load('weights.npy')"),
        ("model.pkl", "import glob, pickle; pickle.load(open(glob.glob('*.pkl')[0], 'rb'))"),
        ("table.py", "import table"),
    ],
)
def test_a_git_lfs_pointer_is_named(tmp_path, name, code):
    cause = cause_for(tmp_path, {"bot.py": sdk_bot(before=code), name: POINTER})
    assert f"{name} is a Git LFS pointer" in cause
    assert "git lfs pull" in cause


@pytest.mark.parametrize("name", ["bot.jar", "bot.zip", "bot.c", "bot"])
def test_a_bot_that_is_itself_a_pointer_is_refused(name):
    assert "Git LFS pointer" in why_refused({name: POINTER})
    assert "Git LFS pointer" in why_refused({f"repository/{name}": POINTER})


def test_a_pointer_or_a_notebook_that_is_not_needed_does_no_harm(tmp_path):
    beside = {"old.npy": POINTER, "analysis.ipynb": NOTEBOOK}
    assert "passed." in command("check", folder_of(tmp_path, {"player.py": sdk_bot(), **beside})).stdout


def test_neither_is_blamed_for_a_bots_own_mistake(tmp_path):
    files = {"player.py": sdk_bot(before="1 / 0"), "plot.png": POINTER, "analysis.ipynb": NOTEBOOK}
    assert cause_for(tmp_path, files).strip() == "Its own code failed: see the end of its log."


@pytest.mark.parametrize(
    ("name", "content", "helper", "advice"),
    [
        ("bot.ipynb", NOTEBOOK, "def odds(): pass", "Export it as a Python script"),
        ("Untitled3.ipynb", NOTEBOOK, "import not_installed", "Export it as a Python script"),
        ("bot.py.txt", sdk_bot(), "from arena.sdk import Bid", "Rename it"),
    ],
    ids=["a notebook", "a helper that fails", "a text file"],
)
def test_the_real_bot_beside_a_helper_is_named(tmp_path, name, content, helper, advice):
    cause = cause_for(tmp_path, {name: content, "helper.py": helper})
    assert "helper.py was started" in cause
    assert name in cause
    assert advice in cause


@pytest.mark.parametrize(
    "line",
    [
        "get_ipython().system('pip install numpy')",
        "!pip install numpy",
        "pip install numpy",
        "files = !ls",
        "%matplotlib inline",
        "%%time",
        "display(1)",
        "from google.colab import drive",
        "from IPython.display import display",
    ],
)
def test_a_line_that_only_a_notebook_runs_is_named(tmp_path, line):
    source = f"# In[1]:\r\n\r\n{line}\r\n# get_ipython()\r\nget_ipython().system('ls')\r\n{sdk_bot()}"
    report = command("check", write(tmp_path / "export.py", source.encode()), status=1).output
    assert "export.py, line 3, works only in a notebook" in report
    assert "Look at line 5 too" in report
    assert "--for" not in report


def test_another_syntax_error_is_not_put_down_to_a_notebook(tmp_path):
    assert "a syntax error" in cause_for(tmp_path, {"bot.py": "def play(:\n    pass\nget_ipython()"})
