"""Finds places in a bot's source by its lines and their indentation. A stranger's code is never parsed."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.program import File, Program

_MOST_READ = 1 << 20  # bytes of a file
_LONGEST_LINE = 300
_MOST_CALLS = 20
_COUNTED_LOOP = re.compile(r"for\b")
_READS_INPUT = re.compile(r"\b(?:stdin|cin|read_?[lL]ine|nextLine|hasNextLine|Scan\(|Decode\(|input\(\)|lines\(\))")
_COMMENTS = ("//", "#", "/*", "* ")


class Place(NamedTuple):
    file: File
    number: int  # of the line, from 1


@lru_cache(maxsize=4)
def lines_of(file: File) -> list[str]:
    """Split a file into its lines, each cut to a length that is quick to search."""
    lines = file.data[:_MOST_READ].split(b"\n")
    return [line[:_LONGEST_LINE].decode("utf-8-sig", errors="replace") for line in lines]


def first_place(pattern: str, source: Program, suffixes: tuple[str, ...]) -> Place | None:
    """Find the first line of code that matches, in the files that have these suffixes."""
    search = re.compile(pattern).search
    for file in source.files:
        if not file.path.lower().endswith(suffixes) or "node_modules/" in file.path:
            continue
        for number, line in enumerate(lines_of(file), 1):
            if search(line.partition("//")[0]) and not line.lstrip().startswith(_COMMENTS):
                return Place(file, number)
    return None


def reads_input(code: str) -> bool:
    """Say whether some code seems to read Arena's messages."""
    return bool(_READS_INPUT.search(code))


def loop_around(calls: Sequence[Place], open_loop: re.Pattern[str]) -> Place | None:
    """Choose the loop that most likely holds a bot up, among those around its calls, which come innermost first.

    That is the innermost loop that has no set end. Failing that it is the outermost, which holds all the others.
    """
    loops = []
    for call in calls[:_MOST_CALLS]:
        lines = lines_of(call.file)
        for number in _with_its_headings(call):
            heading = lines[number - 1].strip()
            if reads_input("\n".join(lines[number - 1 : number + 1])):
                continue  # Every bot has one loop over its input, which rightly never ends.
            if open_loop.match(heading):
                return Place(call.file, number)
            if _COUNTED_LOOP.match(heading):
                loops.append(Place(call.file, number))
    return loops[-1] if loops else None


def _with_its_headings(place: Place) -> Iterator[int]:
    """Give the number of a line, and then those of the lines under which it is indented, the nearest first."""
    lines = lines_of(place.file)
    depth = _LONGEST_LINE
    for number in range(place.number, 0, -1):
        line = lines[number - 1]
        code = line.strip()
        indent = len(line) - len(line.lstrip())
        if code and code != "{" and not code.startswith(_COMMENTS) and indent < depth:
            yield number
            depth = indent
        if depth == 0:
            return
