import gc
import os
import signal
import threading

import pytest

from tests.support import LeagueFolder

pytest_plugins = ["tests.quick"]

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start `arena` hundreds of times.
signal.signal(signal.SIGINT, signal.default_int_handler)  # Under a shell's `&`, the commands would ignore Ctrl-C.


def pytest_collection_finish():
    gc.freeze()  # The libraries that the tests import would slow every collection, here and in each fork.


@pytest.fixture(autouse=True)
def no_late_retries():
    """An upload that a test leaves waiting would be tried again, and logged, in the middle of another."""
    yield
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer) and thread.function.__name__ == "wake":
            thread.cancel()


@pytest.fixture
def league(tmp_path):
    return LeagueFolder(tmp_path / "league")
