"""Copies a league that may be in use into a new folder, laid out in the usual way. It changes nothing in the league."""

import contextlib
import os
import shutil
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament
from arena.database import Database, copy_together
from arena.events import Listener
from arena.operations.backup.listed_bots import copy_file_and_listed_bots
from arena.operations.backup.submitted_bots import copy_submitted_bots
from arena.register.earlier import json_files
from arena.register.folder.contents import folder_locked
from arena.register.opening import has_register, open_as_it_is
from arena.store.formats import RESULTS


def copy_league(tournament: Tournament, new_root: Path, listener: Listener) -> LeaguePaths:
    paths = tournament.paths
    copy = copy_file_and_listed_bots(tournament, new_root, listener)
    ignore_file = paths.root / "results" / ".gitignore"
    if ignore_file.is_file():  # It keeps the seed out of a repository.
        copy.results.parent.mkdir()
        shutil.copy(ignore_file, copy.results.parent)
    # The register says what the folder of submitted bots holds, so the two are copied in one turn at the folder.
    can_be_locked = os.access(paths.results, os.W_OK)
    with folder_locked(paths) if can_be_locked else contextlib.nullcontext():
        if paths.results.exists():
            copy.results.mkdir(parents=True)
            _copy_databases(paths, copy)
            _copy_files_of_an_earlier_release(paths, copy)
        copy_submitted_bots(paths, copy, listener)
    return copy


def _copy_databases(paths: LeaguePaths, copy: LeaguePaths) -> None:
    """Copy the results before the register, since games rest on facts that were recorded before them."""
    results_file = paths.results / RESULTS.file_name
    with contextlib.ExitStack() as stack:
        databases = []
        if os.path.lexists(results_file):
            databases.append(stack.enter_context(contextlib.closing(Database(results_file, RESULTS))))
        if has_register(paths):
            databases.append(stack.enter_context(contextlib.closing(open_as_it_is(paths))))
        copy_together(databases, copy.results)


def _copy_files_of_an_earlier_release(paths: LeaguePaths, copy: LeaguePaths) -> None:
    """Copy what a league had before there was a register. Opening the copy's register takes them in."""
    for name in json_files.NAMES:
        path = paths.results / name
        if path.is_dir():
            shutil.copytree(path, copy.results / name)
        elif path.exists():
            shutil.copy2(path, copy.results)
