"""Finds and removes what lies outside the two databases of somebody who is being erased."""

import contextlib
from pathlib import Path

from arena.course.erasure.plan import Erasure
from arena.files import remove, remove_abandoned_drafts
from arena.intake.bots import default_name, name_key
from arena.league import OpenLeague
from arena.register.folder.contents import SET_ASIDE, bots_in
from arena.register.ledger.facts import FeedbackFiled


def erase_copies(league: OpenLeague, erasure: Erasure) -> None:
    """Remove the builds, and what lies under their bots' names in the folder. A team's is only renamed."""
    paths = league.paths
    remove(paths.results / "builds")
    remove_abandoned_drafts(paths.results)
    remove_abandoned_drafts(paths.submitted)
    ledger = league.ledger()
    set_aside = [path for folder in bots_in(paths.submitted / SET_ASIDE) for path in bots_in(folder)]
    for trace in erasure.traces:
        # Somebody else may have taken a name that this entry once had.
        names = {name_key(name) for name in trace.names if ledger.entry_named(name) in (None, trace.entry)}
        for path in [*bots_in(paths.submitted), *set_aside]:
            if not path.exists() or name_key(default_name(path)) not in names:
                continue
            if not trace.is_shared:
                remove(path)
            elif path in set_aside:
                path.rename(path.with_name(trace.new_name + ("" if path.is_dir() else path.suffix)))
    for path in set_aside:
        with contextlib.suppress(OSError):  # It isn't empty.
            path.parent.rmdir()


def feedback_files(league: OpenLeague) -> dict[Path, FeedbackFiled]:
    """Find the pages that this league has written. Those that the original of a copied league wrote are not its own."""
    root = league.paths.root
    root_inode = root.stat().st_ino
    found = {}
    for fact in league.ledger().facts:
        if isinstance(fact, FeedbackFiled) and not fact.zip:
            path = league.paths.at(fact.path)
            if path.is_file() and (path.is_relative_to(root) or fact.root_inode == root_inode):
                found[path] = fact
    return found
