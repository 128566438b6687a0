"""Writes changed settings to the tournament file, and to the log."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from arena.course.record import maker_of, setting_in_words
from arena.errors import ArenaError
from arena.files import write_whole
from arena.intake.listed import real_path
from arena.league import OpenLeague
from arena.operations.conflicts import ChangedMeanwhile
from arena.operations.outcome import Outcome, deciding
from arena.operations.settings.consequences import consequences, plan_under
from arena.operations.settings.draft import Draft, draft_settings
from arena.operations.settings.first import awaits_set_up
from arena.operations.settings.values import values_of
from arena.register.ledger.facts import SettingChange, SettingsChanged
from arena.register.ledger.ledger import Ledger
from arena.text import listing


class Request(NamedTuple):
    wanted: Mapping[str, str]  # the new text of each setting that is to change
    seen: Mapping[str, str] | None = None  # what the asker takes the settings to be, if they may be out of date


def change_settings(league: OpenLeague, request: Request) -> Outcome:
    """Change some settings. A preview says what that would play, and whose marks it would move."""
    require_writable(league.paths.file)
    try:
        draft = _draft(league, request)
        if league.is_preview:
            foreseen = consequences(league, draft)
        else:
            foreseen = []
            with league.preview():
                plan_under(league, draft.new, draft.changes)  # It refuses a league that couldn't be played.
        league.suppose(draft.old)
        outcome = _save(league, request)
    finally:
        league.read_the_file_again()
    outcome.notices += foreseen
    return outcome


def require_writable(file: Path) -> None:
    """A file is replaced by renaming, which would pass over its owner's wish that it stay as it is."""
    real = real_path(file)
    if not (real.stat().st_mode & 0o222 and os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)):
        raise ArenaError(
            f"settings can't be saved, since {file} or its folder is read-only. "
            "Whoever has the league's machine can let Arena write there, or change the file in a text editor."
        )


def _save(league: OpenLeague, request: Request) -> Outcome:
    with deciding(league, "settings") as (change, outcome):
        draft = _draft(league, request)  # Only now can nobody else come between reading the file and writing it.
        if draft.changes or awaits_set_up(league):
            change.add(SettingsChanged(changes=tuple(draft.changes)))
        if not draft.changes:
            outcome.say("The settings stay as they are.")
            return outcome
        if not league.is_preview:
            _write(league.paths.file, draft.data)
            outcome.say("The settings are saved.")
        outcome.say("\n".join(map(setting_in_words, draft.changes)))
        league.suppose(draft.new)
    return outcome


def _write(file: Path, data: bytes) -> None:
    """A link stays a link, and the file stays as private as it was, since it may hold a seed."""
    real = real_path(file)
    mode = stat.S_IMODE(real.stat().st_mode)
    write_whole(real, data, mode)
    real.chmod(mode)


def _draft(league: OpenLeague, request: Request) -> Draft:
    draft = draft_settings(league.paths, request.wanted)
    if request.seen is None:
        return draft
    now = values_of(draft.old)
    clashes = [
        change
        for change in draft.changes
        if change.key in now.keys() | request.seen.keys() and now[change.key] != request.seen.get(change.key, "")
    ]
    if clashes:
        makers = dict.fromkeys(_maker_of(clash, league.ledger()) for clash in clashes)
        news = " ".join(f"{clash.label}: it is now {clash.old or 'none'}." for clash in clashes)
        raise ChangedMeanwhile(listing(list(makers)), news)
    return draft


def _maker_of(clash: SettingChange, ledger: Ledger) -> str:
    """Name whoever gave a setting the value that it has."""
    for fact in reversed(ledger.facts):
        if not isinstance(fact, SettingsChanged):
            continue
        values = [change.new for change in fact.changes if change.key == clash.key]
        if values == [clash.old]:
            return maker_of(fact, ledger)
        if values:
            break
    return "somebody who edited the league's file"
