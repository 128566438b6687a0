"""An author's whole loop with Windows's own Python, under Wine."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import sdk_bot, write
from tests.support import REPOSITORY, arena, raw_bot, require_tool, wait_until

CACHE = REPOSITORY / ".venv" / "systems" / "windows"
PYTHON, VENV, PREFIX = CACHE / "python", CACHE / "venv", CACHE / "wine"
SITE = VENV / "Lib" / "site-packages"
LEAGUE = "bots: [../mybot.py, ../js.js, house:reader, house:champion]\ngames: 20\nseed: 1\nrules: {dice: 2}\n"


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def start(*arguments, python=VENV / "Scripts" / "python.exe", cwd=None, **variables):
    environment = os.environ | variables | {"WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "PYTHONUTF8": "1"}
    environment["WINEDLLOVERRIDES"] = "mscoree,mshtml="
    environment["NODE_SKIP_PLATFORM_CHECK"] = "1"  # Wine says that it is Windows 7.
    environment["WINEPATH"] = ";".join(map(on_windows, [PYTHON, PYTHON / "Library" / "bin"]))
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(["wine", python, *map(str, arguments)], cwd=cwd, env=environment, text=True, **pipes)


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    """Wine 8 can't run the pip of Python 3.12, nor NumPy 2."""
    require_tool("wine")
    if not PYTHON.exists():
        create = "create", "--yes", "--quiet", "--platform", "win-64", "--channel", "conda-forge", "--prefix", PYTHON
        subprocess.run([require_tool("micromamba"), *create, "python=3.12", "nodejs=20"], check=True)
        subprocess.run(["rm", "-r", PYTHON / "lib"], check=True)  # Linux put it beside Lib.
    PREFIX.mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent=60"], env=os.environ | {"WINEPREFIX": str(PREFIX)})
    with open(os.devnull, "w") as nowhere:  # Wine's services would hold a pipe open.  # noqa: PTH123
        quiet = {"WINEPREFIX": str(PREFIX), "WINEDLLOVERRIDES": "mscoree,mshtml="}
        subprocess.run(["wineboot"], env=os.environ | quiet, stdout=nowhere, stderr=nowhere, check=True)
    start("-m", "venv", "--clear", "--without-pip", on_windows(VENV), python=PYTHON / "python.exe").communicate()
    wheels, pip = tmp_path_factory.mktemp("wheels"), [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", wheels, REPOSITORY], check=True)
    target = "--platform", "win_amd64", "--python-version", "3.12", "--only-binary=:all:", "--target", SITE
    # pip goes by this machine's markers, so it must be told what only Windows needs.
    subprocess.run(
        [
            *pip,
            "install",
            "--no-compile",
            "--no-warn-conflicts",
            *target,
            *wheels.iterdir(),
            "numpy<2",
            "psutil",
            "colorama",
        ],
        check=True,
    )


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Åse Berg").mkdir()
    return tmp_path / "Åse Berg"


@pytest.fixture
def windows(folder):
    def run(*arguments, status=0, typed="", **variables):
        with start("-m", "arena", *arguments, cwd=folder, **variables) as process:
            stdout, stderr = process.communicate(typed, timeout=600)
        assert (process.returncode, "Traceback" in stderr) == (status, False), stdout + stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    return run


def bots_running():
    """Each runs in a folder under Windows's temporary one."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            folder = (process / "cwd").readlink()
            found += [process.name] * (folder.is_relative_to(PREFIX.resolve()) and "arena-" in str(folder))
    return found


def test_an_author_goes_from_a_starter_to_a_site_and_plays_the_games_of_linux(windows, folder):
    windows("new", "mybot.py")
    windows("new", "js.js")
    assert "\n  arena check mybot.py --no-sandbox\n" in windows("check", "mybot.py", status=2).stderr
    own = {"ARENA_NO_SANDBOX": "1"}
    assert "mybot passed." in windows("check", "mybot.py", **own).stdout
    duel = "duel", "mybot.py@doubt=0.1", "house:reader", "--games", 40, "--seed", 1, "--format", "json"
    assert json.loads(windows(*duel, **own).stdout) == json.loads(arena(*duel, "--no-sandbox", cwd=folder).stdout)
    assert "Chosen: doubt=" in windows("tune", "mybot.py", "--vary", "doubt=0:1", "--games", 180, **own).stdout
    assert "Your dice" in windows("play", "mybot.py", typed="1 2\nquit\n", **own).stdout

    file = write(folder / "tournaments" / "mine.yaml", LEAGUE).relative_to(folder)
    assert (
        "container"
        in windows("serve", write(folder / "open.yaml", "bots: []").name, "--port", 0, status=2, **own).stderr
    )
    windows("run", file, "--no-sandbox")
    arena("run", file, "--no-sandbox", "--results", "linux", cwd=folder)
    games, on_linux = windows("export", file).stdout, arena("export", file, "--results", "linux", cwd=folder).stdout
    assert games == on_linux and len(games.splitlines()) == 120
    assert "Nothing to play" in arena("run", file, "--no-sandbox", cwd=folder).stderr

    first = json.loads(games.splitlines()[0])
    assert "Round 1" in windows("replay", file, first["id"], "--log", first["bots"][0], "--no-sandbox").stdout
    assert "mybot" in windows("stats", file, "mybot").stdout
    assert "mybot" in windows("review", file, "mybot", "--games", "200", "--no-sandbox").stdout
    windows("submit", "mybot.py", "--to", file, "--name", "Åse", "--no-sandbox")
    windows("run", file, "--no-sandbox")
    windows("verify", file)
    for _ in range(2):
        windows("report", file)
    assert "Åse" in (folder / "results" / "mine" / "site" / "index.html").read_text()
    assert not bots_running()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (sdk_bot("1 / 0"), "ZeroDivisionError"),
        (raw_bot("while time.process_time() < 30: pass"), "more CPU time than the limit"),
        (raw_bot("time.sleep(30)"), "no answer in time"),
        (raw_bot("print('{}\\n{}', flush=True)"), "FAILED"),
    ],
    ids=["crash", "thinking", "sleeping", "protocol"],
)
def test_a_fault_is_found_and_named(windows, folder, source, words):
    write(folder / "bot.py", source)
    assert words in windows("check", "bot.py", "--no-sandbox", status=1).stdout


def test_too_much_memory_is_a_fault(windows, folder):
    write(folder / "bot.py", raw_bot("kept = b'x' * (200 << 20); time.sleep(1)"))
    # On some virtual machines, touching new memory takes longer than a usual move may.
    write(folder / "small.yaml", "bots: []\nlimits: {memory_mb: 128, move_ms: 20000}")
    checked = windows("check", "bot.py", "--for", "small.yaml", "--no-sandbox", status=1)
    assert "more memory than the limit" in checked.stdout


@pytest.mark.parametrize(
    ("command", "how"), [("check", signal.SIGINT), ("duel", signal.SIGINT), ("duel", signal.SIGKILL)]
)
def test_no_bot_outlives_ctrl_c_or_a_kill(folder, command, how):
    """Wine turns SIGINT into Ctrl-C. The bot has a child, and neither would end by itself in time."""
    child = "import subprocess; subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(200)'])"
    write(folder / "bot.py", raw_bot(f"{child}; open(r'{on_windows(folder / 'asked')}', 'w'); time.sleep(200)"))
    write(folder / "slow.yaml", "bots: []\nlimits: {move_ms: 100000}\n")
    arguments = command, *["bot.py"] * (1 + (command == "duel")), "--for", "slow.yaml", "--no-sandbox"
    with start("-m", "arena", *arguments, python=PYTHON / "python.exe", cwd=folder, PYTHONPATH=on_windows(SITE)) as run:
        wait_until((folder / "asked").exists, 120)
        assert len(bots_running()) >= 2
        run.send_signal(how)
        assert run.wait(30) == (130 if how == signal.SIGINT else -how)
    wait_until(lambda: not bots_running(), 20)
