"""The rows of the table, with the tags by which tables.js filters them."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.operations.progress import Stage, Student

# In the order in which they are sorted and drawn.
STAGE_WORDS: dict[Stage, str] = {
    "never_signed_in": "Never signed in",
    "signed_in": "Only signed in",
    "only_tried": "Only tried",
    "refused": "Refused",
    "unchecked": "Not checked yet",
    "not_playing": "Not playing",
    "handed_in": "Handed in",
    "dropped": "Dropped",
}


class Row(NamedTuple):
    student: Student
    stage_number: int
    tags: list[str]
    verdicts: list[str | None]  # one for each baseline


def rows_of(students: Sequence[Student], baselines: Sequence[str]) -> list[Row]:
    stages = list(STAGE_WORDS)
    rows = []
    for student in students:
        beats = student.achievement.beats
        verdicts: list[str | None] = [beats[name].verdict if name in beats else None for name in baselines]
        rows.append(Row(student, stages.index(student.stage), _tags_of(student, verdicts), verdicts))
    return rows


def _tags_of(student: Student, verdicts: Sequence[str | None]) -> list[str]:
    """Somebody who was dropped fits no other filter, so that no reminder reaches them."""
    if student.stage == "dropped":
        return ["dropped"]
    holds = {
        "no_bot": student.stage != "handed_in",
        "no_token": not student.person.holds_a_token,
        "last_refused": student.was_refused,
        "late": student.is_late or student.needs_extension,
        "question": bool(student.achievement.questions),
    }
    tags = [student.stage, *(tag for tag, is_true in holds.items() if is_true)]
    return tags + [f"{verdict}-{number}" for number, verdict in enumerate(verdicts, 1) if verdict]
