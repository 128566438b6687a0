"""The caps on unpacking. What stands in for a costly archive asks for more than a cap, but is itself bounded."""

import resource
import signal
import sys
import time

import pytest

from arena.course import checking
from arena.course.downloads import download_items
from arena.errors import NotABot
from arena.intake.reading.caps import Caps, capped
from arena.program import File
from tests.intake.helpers import zip_of

SMALL = Caps(megabytes=32, cpu_seconds=0.05)
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has both caps")


def take_memory(*_):
    return bytes(1 << 30)  # Its pages are never touched.


def take_time(*_):
    end = time.process_time() + 2
    while time.process_time() < end:
        pass


COSTS = pytest.mark.parametrize(("costly", "cause"), [(take_memory, "32 MB of memory"), (take_time, "0.05 s")])


@COSTS
def test_an_upload_that_passes_a_cap_is_refused_with_the_cause(costly, cause, monkeypatch):
    monkeypatch.setattr(checking, "FOR_AN_UPLOAD", SMALL)
    monkeypatch.setattr(checking, "program_from_files", costly)
    with pytest.raises(NotABot, match=f"Your upload takes more than {cause} to unpack"):
        checking.uploaded_program([File("a.zip", False, b"")])


@COSTS
def test_so_is_a_download(costly, cause, monkeypatch, tmp_path):
    path = tmp_path / "class.zip"
    path.write_bytes(zip_of({"ann.py": "code"}))
    monkeypatch.setattr(download_items, "FOR_A_DOWNLOAD", SMALL)
    monkeypatch.setattr(download_items.archives, "members", costly)
    with pytest.raises(NotABot, match=f"It takes more than {cause}"), download_items.open_items(path, "It"):
        pass


def test_the_caps_end_with_the_unpacking():
    before = resource.getrlimit(resource.RLIMIT_DATA), signal.getsignal(signal.SIGPROF)
    with pytest.raises(NotABot), capped(SMALL, "It"):
        take_memory()
    assert (resource.getrlimit(resource.RLIMIT_DATA), signal.getsignal(signal.SIGPROF)) == before
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)
