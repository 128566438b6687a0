"""The lines in which two sets of a student's files differ."""

import difflib
import time
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena.audit.source_words import is_source
from arena.program import File
from arena.web.server.console.students.listings import MOST_BYTES, is_binary, text_of

_LINES_AROUND = 3
_MOST_SECONDS = 0.5  # of CPU, for one page. What is left then is shown as taken out and put in whole.


class Line(NamedTuple):
    kind: Literal["same", "removed", "added"]
    old_number: int | None
    new_number: int | None
    text: str


class Difference(NamedTuple):
    path: str
    kind: Literal["added", "removed", "changed"]
    stretches: list[list[Line]]
    note: str = ""  # on what the lines leave out


class _HurriedMatcher(difflib.SequenceMatcher[str]):
    """Some texts would take minutes to match. This stops at a deadline, with a true but coarse result."""

    def __init__(self, old: list[str], new: list[str], deadline: float) -> None:
        super().__init__(a=old, b=new)
        self._deadline = deadline

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> difflib.Match:
        if time.thread_time() > self._deadline:
            return difflib.Match(alo, blo, 0)
        return super().find_longest_match(alo, ahi, blo, bhi)


def differences_between(old_files: Sequence[File], new_files: Sequence[File]) -> list[Difference]:
    """List the files that differ, source first. Two bots of one file each are compared whatever those are called."""
    if len(old_files) == len(new_files) == 1:
        old_files = [File(new_files[0].path, False, old_files[0].data)]
    old_by_path = {file.path: file for file in old_files}
    new_by_path = {file.path: file for file in new_files}
    differences = []
    room = 2 * MOST_BYTES
    deadline = time.thread_time() + _MOST_SECONDS
    for file in sorted((old_by_path | new_by_path).values(), key=lambda file: (not is_source(file), file.path)):
        nothing = File(file.path, False, b"")
        old = old_by_path.get(file.path, nothing)
        new = new_by_path.get(file.path, nothing)
        size = min(len(old.data), MOST_BYTES) + min(len(new.data), MOST_BYTES)
        difference = Difference(file.path, "changed", [])
        if old is nothing:
            difference = difference._replace(kind="added")
        elif new is nothing:
            difference = difference._replace(kind="removed")
        elif old.data == new.data:
            continue
        if is_binary(old) or is_binary(new):
            differences.append(difference._replace(note="It isn't text."))
        elif size > room:
            differences.append(difference._replace(note="This page has no room for it. Download both to compare them."))
        else:
            room -= size
            differences.append(_with_lines(difference, old, new, deadline))
    return differences


def _with_lines(difference: Difference, old_file: File, new_file: File, deadline: float) -> Difference:
    old = text_of(old_file)
    new = text_of(new_file)
    groups = _HurriedMatcher(old.lines, new.lines, deadline).get_grouped_opcodes(_LINES_AROUND)
    stretches = [list(_lines_of(group, old.lines, new.lines)) for group in groups]
    note = ""
    if old.is_cut or new.is_cut:
        note = "It is long, so only its beginning is compared."
    elif not stretches:
        note = "Only its line endings or its encoding differ." if difference.kind == "changed" else "It is empty."
    return difference._replace(stretches=stretches, note=note)


def _lines_of(group: Sequence[tuple[str, int, int, int, int]], old: list[str], new: list[str]) -> Iterator[Line]:
    for tag, old_start, old_end, new_start, new_end in group:
        if tag == "equal":
            for position in range(old_start, old_end):
                yield Line("same", position + 1, position - old_start + new_start + 1, old[position])
            continue
        for position in range(old_start, old_end):
            yield Line("removed", position + 1, None, old[position])
        for position in range(new_start, new_end):
            yield Line("added", None, position + 1, new[position])
