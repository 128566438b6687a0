"""On Windows, what is made in a folder of mode 0o700 stays closed to the user's editor, wherever it is moved.

These tests look at the mode that a draft is asked for. They don't show what Windows makes of it.
"""

import os
from pathlib import Path

import pytest

from arena import files
from arena.web.site.publishing import publishing
from tests.commands import command


@pytest.fixture
def draft_modes(monkeypatch):
    modes = set()
    mkdir = os.mkdir

    def noting_mkdir(path, mode=0o777):
        if Path(path).name.startswith(files.DRAFT_PREFIX) and not Path(path).exists():
            modes.add(mode)
        mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", noting_mkdir)
    monkeypatch.setattr(files, "_FILES_INHERIT_ACCESS", True)
    return modes


def test_what_is_made_for_a_user_gets_the_access_of_its_folder(tmp_path, draft_modes):
    command("new", tmp_path / "mybot.py")
    command("init", tmp_path / "league")
    files.write_whole(tmp_path / "standings.csv", b"")
    with publishing(tmp_path / "league") as site:
        (site / "index.html").touch()
    assert draft_modes == {0o777}


def test_what_is_private_stays_so(tmp_path, draft_modes):
    files.write_whole(tmp_path / "feedback.html", b"", mode=0o600)
    with files.creating(tmp_path / "secret", private=True) as [place]:
        place.touch()
    assert draft_modes == {0o700}


def test_elsewhere_every_draft_is_private(tmp_path, draft_modes, monkeypatch):
    monkeypatch.setattr(files, "_FILES_INHERIT_ACCESS", False)
    command("new", tmp_path / "mybot.py")
    assert draft_modes == {0o700}
