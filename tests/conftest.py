import gc
import os
import signal

import pytest

from arena.web.server.job_runner import JobRunner
from tests.support import LeagueFolder

pytest_plugins = ["tests.quick"]

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start `arena` hundreds of times.
signal.signal(signal.SIGINT, signal.default_int_handler)  # Under a shell's `&`, the commands would ignore Ctrl-C.


def pytest_collection_finish():
    gc.freeze()  # The libraries that the tests import would slow every collection, here and in each fork.


@pytest.fixture(autouse=True)
def no_jobs_left_over(monkeypatch):
    """A check that a test's server leaves waiting would be tried again, and logged, in the middle of another test."""
    runners = []
    start = JobRunner.__init__

    def start_and_remember(runner, *arguments, **options):
        start(runner, *arguments, **options)
        runners.append(runner)

    monkeypatch.setattr(JobRunner, "__init__", start_and_remember)
    yield
    for runner in runners:
        runner.close()


@pytest.fixture
def league(tmp_path):
    return LeagueFolder(tmp_path / "league")
