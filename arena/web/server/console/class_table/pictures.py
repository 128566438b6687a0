"""Lays out the pictures of the class. Lengths are percentages of a drawing's width or height."""

import bisect
import statistics
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.operations.progress import Stage, Student
from arena.register.change import now
from arena.web.server.console.class_table.rows import STAGE_WORDS

_DRAWN_ONLY_IF_ANY = ("unchecked", "not_playing", "dropped")
_STEPS = 100  # across the timeline
_BANDS = 10  # of marks
_TALLEST_BAR = 85  # It leaves room for its count.


class Line(NamedTuple):
    words: str
    students: int  # by now
    path: str


class Timeline(NamedTuple):
    start: datetime
    end: datetime | None  # None for now
    lines: list[Line]


class Band(NamedTuple):
    low: float
    high: float  # Only the last band includes it.
    students: int
    height: float


class Histogram(NamedTuple):
    bands: list[Band]
    marked: int
    median: float


def stage_counts(students: Sequence[Student]) -> dict[Stage, int]:
    counts = Counter(student.stage for student in students)
    return {stage: counts[stage] for stage in STAGE_WORDS if counts[stage] or stage not in _DRAWN_ONLY_IF_ANY}


def timeline_of(students: Sequence[Student], deadline: Deadline | None) -> Timeline | None:
    """Draw how many had taken each step by each moment. Returns None until somebody has taken one.

    After the deadline it ends with the last step, so that the time since doesn't squeeze the term into a corner.
    """
    moments = {
        "Signed in": sorted(student.signed_in for student in students if student.signed_in),
        "Tried": sorted(student.tried for student in students if student.tried),
        "Handed in": sorted(student.handed_in for student in students if student.handed_in),
    }
    firsts = [times[0] for times in moments.values() if times]
    if not firsts:
        return None
    start = min(firsts)
    end = None
    if deadline and deadline.has_passed:
        end = max(deadline.start, *(times[-1] for times in moments.values() if times))
    span = (end or now()) - start
    lines = []
    for words, times in moments.items():
        counts = [bisect.bisect_right(times, start + span * step / _STEPS) for step in range(_STEPS + 1)]
        steps = [f"H{step}V{100 - 100 * count / len(students):.1f}" for step, count in enumerate(counts)]
        lines.append(Line(words, len(times), "M0 100" + "".join(steps)))
    return Timeline(start, end, lines)


def histogram_of(students: Sequence[Student], out_of: float) -> Histogram | None:
    """Count the marks in equal bands. A teacher's own mark may lie above the scheme's most, which widens them."""
    marks = [student.achievement.mark for student in students if student.achievement.mark is not None]
    if not marks:
        return None
    top = max(out_of, *marks) or 1
    edges = [round(top * band / _BANDS, 6) for band in range(_BANDS + 1)]
    counts = Counter(bisect.bisect_right(edges[1:-1], mark) for mark in marks)
    tallest = max(counts.values())
    bands = [
        Band(edges[band], edges[band + 1], counts[band], _TALLEST_BAR * counts[band] / tallest)
        for band in range(_BANDS)
    ]
    return Histogram(bands, len(marks), statistics.median(marks))
