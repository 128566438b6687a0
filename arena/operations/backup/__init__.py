"""Writes all that a league needs into one file, and lays such a file out again.

`copying` makes a still copy of a league that may be in use, with `listed_bots` and `submitted_bots`. `archive` is the
file's format. Both `taking` and `restoring` verify a private copy of the league before anything of theirs appears.
"""

from arena.operations.backup.restoring import Restored, restore
from arena.operations.backup.taking import BackedUp, back_up, back_up_to_stream

__all__ = ["BackedUp", "Restored", "back_up", "back_up_to_stream", "restore"]
