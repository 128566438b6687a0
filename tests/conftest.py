import os

import pytest

from tests.support import LeagueFolder

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start `arena` hundreds of times.


@pytest.fixture
def league(tmp_path):
    return LeagueFolder(tmp_path / "league")
