import os
import signal

import pytest

from tests.support import LeagueFolder

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start `arena` hundreds of times.
signal.signal(signal.SIGINT, signal.default_int_handler)  # Under a shell's `&`, the commands would ignore Ctrl-C.


@pytest.fixture
def league(tmp_path):
    return LeagueFolder(tmp_path / "league")
