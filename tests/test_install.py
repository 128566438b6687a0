"""Installed from a wheel, from a git URL and by a league's start page, and used outside the checkout."""

import email
import html
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from packaging.requirements import Requirement

from arena.web.site import own_wheel
from tests.support import REPOSITORY, require_tool, token_for
from tests.web.helpers import serving

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture
def project(tmp_path):
    """A copy of the project, with a stranger's submitted bot and some results in it."""
    copy = tmp_path / "project"
    for folder in "arena", "bots":
        shutil.copytree(REPOSITORY / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", "submitted"))
    for file in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(REPOSITORY / file, copy)
    (copy / "bots" / "submitted" / "spring").mkdir(parents=True)
    (copy / "bots" / "submitted" / "spring" / "stranger.py").touch()
    return copy


def wheel(project):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", project / "dist", project], check=True)
    (built,) = (project / "dist").glob("liars_dice_arena-*.whl")
    names = zipfile.ZipFile(built).namelist()
    assert all(name.startswith(("arena/", "liars_dice_arena-")) and "stranger" not in name for name in names)
    return built


def git_url(project):
    git = [require_tool("git"), "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in ["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--no-gpg-sign", "--message", "all"]:
        subprocess.run([*git, *arguments], check=True)
    return f"git+{project.as_uri()}"


def borrow_libraries(environment):
    """This environment's, so that the test needs no network. Their own .pth files aren't read."""
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))


def installed(source, environment):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    borrow_libraries(environment)
    install = [environment / "bin" / "python", *PIP[1:], "install", "-I", "--no-compile", *OFFLINE, source]
    subprocess.run(install, check=True, cwd=environment)
    return environment


def test_init_and_run_work_with_the_house_bots(project, tmp_path):
    environment, club = installed(git_url(project), tmp_path / "environment"), tmp_path / "club"
    shutil.rmtree(project)
    club.mkdir()

    def run(*command):
        path = {"PATH": f"{environment / 'bin'}:{os.defpath}"}
        return subprocess.check_output(command, cwd=club, env=path, text=True)

    assert run("python", "-c", "import arena; print(arena.__file__)").startswith(str(environment))
    run("arena", "init")
    file = club / "tournaments" / "spring.yaml"
    file.write_text(file.read_text().replace("games: 400", "games: 2"))
    table = run("arena", "run", "tournaments/spring.yaml")
    assert "Spring League: 7 bots" in table
    assert "champion" in table
    assert "faulted" not in table
    assert (club / "results" / "spring" / "table.md").exists()


def contents(wheel_file):
    """The code, and what an installer is told."""
    archive = zipfile.ZipFile(wheel_file)
    files = {re.sub(r".*\.dist-info/", "", name): archive.read(name) for name in archive.namelist()}
    metadata = email.message_from_bytes(files.pop("METADATA"))
    del files["RECORD"], files["WHEEL"]
    return (
        files,
        metadata["Name"],
        metadata["Requires-Python"],
        set(map(Requirement, metadata.get_all("Requires-Dist"))),
    )


def test_a_checkouts_wheel_leaves_out_the_bots_that_lie_among_the_house_bots(project, monkeypatch):
    (project / "bots" / "solution.py").touch()
    monkeypatch.setattr(own_wheel, "house_folder", lambda: project / "bots")
    names = zipfile.ZipFile(io.BytesIO(own_wheel.own_wheel.__wrapped__().data)).namelist()
    assert "arena/house/reader.py" in names and not re.search("solution|stranger", " ".join(names))


def test_the_start_page_of_an_installed_arena_leads_from_nothing_to_an_entered_bot(project, league, tmp_path):
    built = wheel(project)
    organisers = installed(built, tmp_path / "environment")
    assert contents(io.BytesIO(own_wheel.own_wheel().data)) == contents(built)
    editor = {f"arena/web/server/bench/static/{name}" for name in ("editor.js", "cipher.js", "editor-licences.txt")}
    assert editor | {"arena/languages/tracer.c"} <= set(zipfile.ZipFile(built).namelist())
    shutil.rmtree(project)
    token = token_for(league.write(["house:random_bot"], games=2).file, "Rusty")
    (home := tmp_path / "a student's home").mkdir()
    offline = dict.fromkeys(["PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED", "PIP_NO_CACHE_DIR"], "1")
    offline |= {"PIP_COMPILE": "0", "PIP_CONFIG_FILE": os.devnull, "PATH": f"{organisers / 'python'}:{os.defpath}"}
    offline["HOME"] = str(home)
    (organisers / "python").mkdir()
    (organisers / "python" / "python3").symlink_to(os.path.realpath(sys.executable))

    def typed(*lines):
        script = "\n".join(lines).replace("SITE_ADDRESS", server.address.rstrip("/")).replace("YOUR_TOKEN", token)
        return subprocess.check_output([require_tool("bash"), "-ec", script], cwd=home, env=offline, text=True)

    with serving(league, arena=[organisers / "bin" / "arena"]) as server:
        linux = typed("curl -fsS SITE_ADDRESS/start.html").partition('id="linux"')[2]
        blocks = re.findall(r'<pre data-step="(\w+)">(.*?)</pre>', linux, re.DOTALL)
        steps = {step: html.unescape(re.sub("<.*?>", "", lines)) for step, lines in blocks}
        typed(steps["pip"])
        borrow_libraries(home / "dice" / ".venv")
        said = typed(steps["again"], "command -v arena", steps["try"], steps["upload"])
        assert said.startswith(str(home))
        assert "mybot passed" in said and "A is stronger: mybot" in said and "Rusty joined the league" in said
        # The wheel of an installed Arena is that of its checkout, byte for byte.
        typed(f"curl -fsS -o served SITE_ADDRESS/starter/{own_wheel.own_wheel().name}")
        assert (home / "served").read_bytes() == own_wheel.own_wheel().data
