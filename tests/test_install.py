"""Installed from a wheel and from a git URL, and used outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support import REPOSITORY, require_tool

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


@pytest.mark.parametrize("source", [wheel, git_url])
def test_init_and_run_work_with_the_house_bots(project, tmp_path, source):
    environment, club = tmp_path / "environment", tmp_path / "club"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    # It borrows this environment's libraries, so that the test needs no network. Their own .pth files aren't read.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = [environment / "bin" / "python", *PIP[1:], "install", "--ignore-installed", *OFFLINE, source(project)]
    subprocess.run(install, check=True, cwd=tmp_path)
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
