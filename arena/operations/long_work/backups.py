"""Finds the one backup that a server keeps for its teachers to download."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.jobs.tasks import TakeBackup
from arena.league import OpenLeague
from arena.operations.backup import BackedUp
from arena.operations.long_work.ordering import Order
from arena.text import slug


class KeptBackup(NamedTuple):
    path: Path
    file_name: str  # under which to save it
    contents: BackedUp


def backup_of(league: OpenLeague, order: Order | None) -> KeptBackup | None:
    """Give the file that a job made, unless it is gone. Its place follows from the job's number alone."""
    if order is None or order.account is None:
        return None
    path = TakeBackup().archive(league, order.job)
    if not path.is_file():
        return None
    file_name = f"{slug(league.paths.file.stem)}-{order.account.time:%Y-%m-%d-%H%M}.zip"
    return KeptBackup(path, file_name, msgspec.json.decode(order.account.result, type=BackedUp))
