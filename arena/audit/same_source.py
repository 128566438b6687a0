"""Finds source that two bots share, apart from what everyone was given.

A bot's source is cut into every *phrase* of a few words in a row. Within a phrase, names count only by where they
repeat. So renaming changes no phrase, and moving or adding code changes only the phrases at its ends.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from arena.audit.source_words import NAME, Word, is_source, source_words
from arena.program import Program

_PHRASE = 12  # words
_LEAST_OWN = 50  # words: three or four lines, which two people may well write alike
_LEAST_SHARE = 0.7  # of the smaller bot's own words
_LEAST_FILE = 4096  # bytes

Phrase = tuple[str | int, ...]
Lines = dict[str, list[int]]  # their numbers, from 1, by file


class SharedSource(NamedTuple):
    """What two bots' source has in common. Each tuple goes by bot, in the pair's order."""

    shares: tuple[float, float]  # of its own words, those that are not in a given bot
    lines: tuple[str, str]  # where the longest shared passage is
    files: list[str]  # those that aren't source and are the same byte for byte, by the first bot's names


class _Source:
    """One program's words, where each of its phrases starts, and its large files that aren't source."""

    def __init__(self, program: Program) -> None:
        self.words = source_words(program)
        self.starts: dict[Phrase, list[int]] = defaultdict(list)
        for start in range(len(self.words) - _PHRASE + 1):
            self.starts[_phrase(self.words[start : start + _PHRASE])].append(start)
        self.files = {
            file.data: file.path for file in program.files if len(file.data) >= _LEAST_FILE and not is_source(file)
        }

    def shared_with(self, other: "_Source") -> set[int]:
        """Find the positions of its words that are in a phrase of both."""
        starts = (start for phrase in self.starts.keys() & other.starts.keys() for start in self.starts[phrase])
        return {position for start in starts for position in range(start, start + _PHRASE)}


class SourceComparison:
    """Compares the bots' source with each other's, and with that of the programs that anyone may use.

    Those programs, such as the starter bots, are `given`. Both mappings go by name.
    """

    def __init__(self, bots: Mapping[str, Program], given: Mapping[str, Program]) -> None:
        self._sources = {name: _Source(program) for name, program in bots.items()}
        given_sources = {name: _Source(program) for name, program in given.items()}
        self._given_files = {data for source in given_sources.values() for data in source.files}
        self._own: dict[str, set[int]] = {}  # the positions of the words that no given bot has
        self.followers: dict[str, str] = {}  # the given bot from which each differs by a few lines at most
        for name, source in self._sources.items():
            taken = {origin: source.shared_with(other) for origin, other in given_sources.items()}
            own = set(range(len(source.words))).difference(*taken.values())
            self._own[name] = own
            nearest = max(taken, key=lambda origin: len(taken[origin]))
            if len(own) < min(_LEAST_OWN, len(taken[nearest])) and source.files.keys() <= self._given_files:
                self.followers[name] = nearest

    def copies(self) -> Iterator[tuple[tuple[str, str], SharedSource]]:
        """Find the pairs that share much of their own source, or a large file."""
        for first, second in itertools.combinations(self._sources, 2):
            shared = self._shared_by(first, second)
            if shared:
                yield (first, second), shared

    def shared_lines(self, name: str, other_name: str) -> Lines:
        """Find a bot's lines that hold a phrase of the other's, apart from what any given bot has."""
        source = self._sources[name]
        lines = defaultdict(set)
        for position in source.shared_with(self._sources[other_name]) & self._own[name]:
            word = source.words[position]
            lines[word.file].add(word.line)
        return {file: sorted(numbers) for file, numbers in lines.items()}

    def _shared_by(self, first_name: str, second_name: str) -> SharedSource | None:
        """Describe what two bots share, or return None if it is too little to suggest a copy."""
        first = self._sources[first_name]
        second = self._sources[second_name]
        in_first = first.shared_with(second)
        in_second = second.shared_with(first)
        first_count, first_share = self._own_among(first_name, in_first)
        second_count, second_share = self._own_among(second_name, in_second)
        is_much = min(first_count, second_count) >= _LEAST_OWN and max(first_share, second_share) >= _LEAST_SHARE
        files = [path for data, path in first.files.items() if data in second.files and data not in self._given_files]
        if not files and not is_much:
            return None
        lines = _longest_passage(first.words, in_first), _longest_passage(second.words, in_second)
        return SharedSource((first_share, second_share), lines, files)

    def _own_among(self, name: str, positions: set[int]) -> tuple[int, float]:
        """Count a bot's own words at these positions, and give their share of all its own words."""
        own = self._own[name]
        count = len(own & positions)
        return count, count / max(len(own), 1)


def _phrase(words: list[Word]) -> Phrase:
    """Make a phrase of words, with each name replaced by a number that shows only where it repeats."""
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(text, len(numbers)) if text[0] == NAME else text for text, _, _ in words)


def _longest_passage(words: list[Word], positions: set[int]) -> str:
    """Say where the longest unbroken run of these positions is, as FILE:FIRST-LAST."""
    if not positions:
        return ""
    # Along an unbroken passage, a position and its rank rise together.
    passages = {position: (words[position].file, position - rank) for rank, position in enumerate(sorted(positions))}
    ((longest, _),) = Counter(passages.values()).most_common(1)
    lines = [words[position].line for position, passage in passages.items() if passage == longest]
    file, _ = longest
    return f"{file}:{min(lines)}-{max(lines)}"
