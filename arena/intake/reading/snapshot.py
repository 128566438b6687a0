"""From whatever was handed in, on disk or in memory, to a Program."""

import io
import math
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from arena.errors import ArenaError, NotABot
from arena.intake.reading import archives, refusals
from arena.intake.reading.entry_point import file_program, folder_program, has_likely_start
from arena.intake.reading.folders import file_member, folder_members
from arena.intake.reading.gathering import as_member, gather, is_paperwork, name_problem
from arena.intake.reading.limits import (
    MAX_BOT_BYTES,
    MAX_HANDED_IN_BYTES,
    MAX_HANDED_IN_FILES,
    MAX_NESTED_ARCHIVES,
    MAX_SECONDS_TO_LIST_A_TAR,
    is_left_out,
)
from arena.intake.reading.member import Member, cleaned
from arena.program import File, Program
from arena.text import listing

__all__ = ["MAX_BOT_BYTES", "is_left_out", "program_from_files", "program_from_members", "take_snapshot"]


def take_snapshot(path: Path) -> Program:
    """Read a file, an archive or a folder on disk as a program."""
    try:
        if path.is_dir():
            return program_from_members(folder_members(path), str(path))
        member = file_member(path, path.name)
        if not member.problem:
            with path.open("rb") as stream:
                head = File(path.name, False, stream.read(archives.HEAD_BYTES))
                if _is_archive(head):
                    refusals.refuse_disguised(head, str(path))
                    return _archive_program(stream, str(path), member.size)
        return file_program(_read_alone(member, str(path)), str(path))
    except OSError as error:
        raise ArenaError(f"{error.filename or path} can't be read: {error.strerror}") from None


def program_from_files(files: list[File], shown_as: str) -> Program:
    """Make a program of what one entrant handed in: a file, several files, or an archive, perhaps with a report.

    The paths may be as a stranger spelt them. It raises NotABot, in words for the entrant that call it `shown_as`.
    """
    members = list(cleaned(map(as_member, files)))
    if not members and len(files) == 1:
        raise refusals.not_a_program(files[0], shown_as)
    if len(members) != 1 or "/" in members[0].path or members[0].problem:
        return program_from_members(members, shown_as)
    file = File(members[0].path, members[0].executable, members[0].load())
    refusals.refuse_disguised(file, shown_as)
    if _is_archive(file):
        return _archive_program(io.BytesIO(file.data), shown_as, len(file.data))
    return file_program(_read_alone(members[0], shown_as), shown_as)


def program_from_members(members: Iterable[Member], shown_as: str) -> Program:
    """Make a program of a folder's worth of members.

    Only the bot's own files are read, and links may point among them. It refuses as `program_from_files` does.
    """
    return _folder_or_archive_in_it(gather(members, shown_as), shown_as, depth=0, packed_bytes=math.inf)


def _archive_program(stream: BinaryIO, shown_as: str, size: int) -> Program:
    """Make a program of an archive that came by itself."""
    return _folder_or_archive_in_it(_unpack(stream, shown_as, size), shown_as, depth=1, packed_bytes=size)


def _folder_or_archive_in_it(files: list[File], shown_as: str, depth: int, packed_bytes: float) -> Program:
    """Make a program of the files, or of the one archive among them if none of them could start a bot."""
    packed = [] if has_likely_start(files) else list(filter(_is_archive, files))
    # A file that is merely compressed, such as weights.gz, isn't worth opening.
    packed = [file for file in packed if file.path.lower().endswith(".tar.gz") or not file.path.endswith(".gz")]
    if not packed:
        return folder_program(files, shown_as)
    if len(packed) > 1:
        names = listing([file.path for file in packed])
        raise NotABot(f"{shown_as} holds several archives: {names}. Hand in only the one that holds the bot")
    if depth >= MAX_NESTED_ARCHIVES:
        raise NotABot(f"{shown_as} has archives more than {MAX_NESTED_ARCHIVES} deep. Hand in one .zip of the bot")
    (archive,) = packed
    shown_as = f"{shown_as}/{archive.path}"
    refusals.refuse_disguised(archive, shown_as)
    packed_bytes = min(packed_bytes, len(archive.data))
    inner = _unpack(io.BytesIO(archive.data), shown_as, packed_bytes)
    taken = {archive.path, *(file.path for file in inner)}
    beside = [file for file in files if file.path not in taken and not is_paperwork(file.path)]
    return _folder_or_archive_in_it(gather(map(as_member, inner + beside), shown_as), shown_as, depth + 1, packed_bytes)


def _is_archive(file: File) -> bool:
    return archives.is_archive(file.path, file.data[: archives.HEAD_BYTES])


def _unpack(stream: BinaryIO, shown_as: str, packed_bytes: float) -> list[File]:
    """Read a bot's own files out of an archive."""
    members = archives.members(
        stream,
        shown_as,
        most_files=MAX_HANDED_IN_FILES,
        most_bytes=MAX_HANDED_IN_BYTES,
        most_seconds=MAX_SECONDS_TO_LIST_A_TAR,
        packed_bytes=packed_bytes,
    )
    return gather(members, shown_as)


def _read_alone(member: Member, shown_as: str) -> File:
    """Read a bot that is one file, within the limits."""
    problem = member.problem or name_problem(member.path)
    if problem:
        raise NotABot(f"{shown_as} {problem}")
    if member.size > MAX_BOT_BYTES:
        raise NotABot(f"{shown_as} is larger than {MAX_BOT_BYTES >> 20} MB, the limit for a bot")
    return File(member.path, member.executable, member.read())
