"""Gets a bot's files back: those of a version, or of any hand-in."""

import contextlib
import itertools
from typing import NamedTuple

from arena.config.yaml_file import suggestion
from arena.course.people.finding import NobodyFits, Who, find, text_for
from arena.course.remedies import SeeTheLog
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.intake.reading.member import portable
from arena.league import OpenLeague
from arena.program import File, Program
from arena.register.attachments import contents_of
from arena.register.ledger.work import Attempt, Work
from arena.register.opening import has_register
from arena.store.reader import NotRunYet
from arena.text import plural

_MOST_PARTS = 10
_LONGEST_NAME = 60  # letters, of up to four bytes each
_NOT_ON_WINDOWS = ':*?"<>|'


class Source(NamedTuple):
    number: int
    program: Program


def source_of_version(league: OpenLeague, who: str, number: int | None = None) -> Source:
    """Give a version of a bot: by default the one in the standings, or else the last that has played or come."""
    work = _work_of(league, who)
    name = work.entry.name if work else who
    numbers = {version.number: version.hash for version in work.versions} if work else {}
    try:
        with league.results() as (store, _):
            all_played = store.versions()
            played = {version.number: version.hash for version in all_played.get(name_key(name), [])}
            if not played and not numbers:
                close = suggestion(name_key(name), all_played)
                raise ArenaError(f"no bot named '{name}' has played in this league; {close}")
            if number is None and work and work.playing and work.playing.number in played:
                number = work.playing.number
            number = number or max(played or numbers)
            if number in played:
                return Source(number, store.program(played[number]))
            numbers |= played
    except NotRunYet:
        if not numbers:
            raise
    number = number or max(numbers)
    content_hash = numbers.get(number)
    program = league.register.files.program(content_hash) if content_hash else None
    if program is None:
        raise ArenaError(f"{name} has {plural(len(numbers), 'stored version')}, and none is number {number}")
    return Source(number, program)


def files_of_hand_in(league: OpenLeague, who: Who, hand_in_id: int) -> list[File]:
    """Give what somebody handed in as it came, also if it was refused. Each file has a path that is safe to write."""
    found = find(league.ledger(), who)
    work = league.work(found.entry)
    attempt = work.attempt(hand_in_id)
    if attempt is None:
        raise ArenaError(f"{work.entry.name} has no hand-in {hand_in_id}.", SeeTheLog(text_for(who, found)))
    kept = league.register.files
    files = kept.read(contents_of(league.register, attempt.hand_in).files)
    program = kept.program(attempt.program) if attempt.program and not files else None
    if program:
        return list(program.files)
    if not files:
        raise ArenaError(f"hand-in {hand_in_id} came with no files, or they are no longer kept")
    return _with_safe_paths(files)


def readable_files(league: OpenLeague, attempt: Attempt) -> list[File]:
    """Give the bot that a check has found in a hand-in, or else the files as they came. No archive is opened anew."""
    kept = league.register.files
    program = kept.program(attempt.program) if attempt.program else None
    if program:
        return list(program.files)
    return _with_safe_paths(kept.read(contents_of(league.register, attempt.hand_in).files))


def _work_of(league: OpenLeague, who: str) -> Work | None:
    if not has_register(league.paths):
        return None
    entry = league.ledger().entry_named(who)
    with contextlib.suppress(NobodyFits):
        entry = entry or find(league.ledger(), who).entry
    return league.work(entry) if entry and entry.people else None


def _with_safe_paths(files: list[File]) -> list[File]:
    """Give each file a path of its own inside one folder. A refused hand-in may name any, and the same one twice."""
    safe = []
    taken: set[str] = set()  # the paths of files, in lower case
    folders: set[str] = set()
    for file in files:
        parts = [_safe_name(part) for part in portable(file.path).split("/") if part.strip(". ")]
        parts = parts[-_MOST_PARTS:] or ["file"]
        own_folders = {"/".join(parts[:end]).lower() for end in range(1, len(parts))}
        path = "/".join(parts)
        in_use = taken | folders
        if path.lower() in in_use or own_folders & taken:
            numbered = (f"{number} {parts[-1]}" for number in itertools.count(2))
            path = next(name for name in numbered if name.lower() not in in_use)
            own_folders = set()
        taken.add(path.lower())
        folders |= own_folders
        safe.append(File(path, False, file.data))
    return safe


def _safe_name(name: str) -> str:
    if name.lower().rstrip(". ") == ".git":  # Git would obey a stranger's settings, which can run commands.
        return "_git"
    letters = name[-_LONGEST_NAME:]
    return "".join(letter if letter.isprintable() and letter not in _NOT_ON_WINDOWS else "_" for letter in letters)
