"""Finds the stored blocks in which a bot faulted for lack of a package that the league has since been given."""

import re
from typing import NamedTuple

from arena.referee.block import Identity
from arena.referee.records import Notes
from arena.sandbox.packages import Packages
from arena.schedule.schedule import Schedule
from arena.store.reader import Store, StoredBlock

# With a dot in the name, the package was there, and it lacks that part.
_MISSING_MODULE = re.compile(r"No module named '(\w+)'")


class Superseded(NamedTuple):
    rows: frozenset[int] = frozenset()  # of the blocks that are to be played again
    bots: frozenset[Identity] = frozenset()  # that lacked a module in them


def blocks_to_play_again(store: Store, before: Schedule | None, packages: Packages) -> Superseded:
    """Search the league's blocks, if it has gained a package since its last run.

    Those that don't count today are searched too, since their bots may come back. A final's or a playoff's are not.
    """
    if before is None or packages.versions.keys() <= before.packages.keys():
        return Superseded()
    contest_seeds = {final.schedule.conditions.seed for final in store.finals()}
    contest_seeds |= {playoff.conditions.seed for playoff in store.playoffs()}
    modules = packages.modules.keys() - {"numpy"}  # That was always there.
    rows = set()
    bots: set[Identity] = set()
    for stored in store.all_blocks(with_superseded=False):
        if stored.block.conditions.seed in contest_seeds:
            continue
        if lacking := _bots_that_lacked(modules, store, stored):
            rows.add(stored.row)
            bots |= lacking
    return Superseded(frozenset(rows), frozenset(bots))


def _bots_that_lacked(modules: set[str], store: Store, stored: StoredBlock) -> set[Identity]:
    if not store.block_totals(stored).faults.any():
        return set()
    return {stored.block.bots[notes.bot] for notes in store.notes(stored) if modules & _missing_modules(notes)}


def _missing_modules(notes: Notes) -> set[str]:
    """Read which modules a bot couldn't find in a leg in which it faulted."""
    return {module for incident in notes.incidents for module in _MISSING_MODULE.findall(incident.log)}
