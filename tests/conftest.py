import os

import pytest

from tests.support import LeagueFolder

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture
def league(tmp_path):
    return LeagueFolder(tmp_path / "league")
