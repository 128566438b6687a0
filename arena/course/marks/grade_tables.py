"""The grades in each format."""

import json
from collections.abc import Callable
from typing import Any

from arena.course.marks.grades import Grade
from arena.course.marks.grading import Grades
from arena.course.record import maker_of
from arena.report.columns import Column, as_csv, as_json_rows, as_text
from arena.report.standings import elo_text
from arena.store.history import PastRow
from arena.text import timestamp

_OF_A_VERDICT = ("share", "low", "high", "verdict", "games_to_settle")


def render_grades(grades: Grades, style: str) -> str:
    if style == "json":
        final = {"number": grades.final.number, "time": grades.final.time} if grades.final else None
        return json.dumps({"entrants": as_json_rows(_for_a_program(grades), grades.rows), "final": final})
    if style == "csv":
        return as_csv(_for_a_sheet(grades), grades.rows)
    return as_text(_for_a_reader(grades), grades.rows)


def _rated(grade: Grade) -> PastRow | None:
    return grade.result.row if grade.result and grade.result.row.rated else None


def _of_the_rating(key: str) -> Column[Grade]:
    return Column(key, value=lambda grade: getattr(_rated(grade), key, None))


def _points(grade: Grade) -> dict[str, float] | None:
    return {part.name: part.points for part in grade.computed.parts} if grade.computed else None


def _questions(grade: Grade) -> list[str]:
    return [question.message for question in grade.questions]


_FIRST: list[Column[Grade]] = [
    Column("name"),
    Column("id"),
    Column("email", value=lambda grade: grade.person and grade.person.email),
    Column("bot"),
    Column("status"),
    *(_of_the_rating(key) for key in ("rank", "elo", "low", "high")),
    Column("games", value=lambda grade: grade.result and grade.result.row.games),
    Column("faults", value=lambda grade: grade.result and grade.result.row.faults),
    Column("late"),
]


def _last(
    grades: Grades, points: Callable[[Grade], object], questions: Callable[[Grade], object]
) -> list[Column[Grade]]:
    """Newer columns follow the older ones, for scripts that count them."""
    columns: list[Column[Grade]] = [
        Column("class_rank", value=lambda grade: grade.result and grade.result.class_rank),
        Column("days_late"),
    ]
    scheme = grades.scheme
    if scheme:
        columns += [
            Column("mark"),
            Column("out_of", value=lambda _: scheme.out_of),
            Column("points", value=points),
        ]
    return [
        *columns,
        Column("computed", value=lambda grade: grade.computed and grade.computed.points),
        Column("questions", value=questions),
    ]


def _for_a_program(grades: Grades) -> list[Column[Grade]]:
    def beats(grade: Grade) -> dict[str, Any]:
        return {baseline: verdict._asdict() for baseline, verdict in grade.beats.items()}

    def override(grade: Grade) -> dict[str, Any] | None:
        own = grade.override
        if own is None:
            return None
        return {"mark": own.mark, "reason": own.reason, "by": maker_of(own, grades.ledger), "time": timestamp(own.time)}

    return [
        *_FIRST,
        Column("reason", value=grades.refusal_of),
        Column("beats", value=beats),
        *_last(grades, _points, _questions),
        Column("override", value=override),
    ]


def _for_a_sheet(grades: Grades) -> list[Column[Grade]]:
    def against(baseline: str, figure: str) -> Column[Grade]:
        # The baseline's name comes last, so that no heading starts like a formula.
        return Column(f"{figure} v {baseline}", value=lambda grade: getattr(grade.beats[baseline], figure))

    def points(grade: Grade) -> str:
        return ", ".join(f"{part}: {value:g}" for part, value in (_points(grade) or {}).items())

    beats = [against(baseline, figure) for baseline in grades.baselines for figure in _OF_A_VERDICT]
    return [
        *_FIRST,
        *beats,
        *_last(grades, points, lambda grade: " ".join(_questions(grade))),
        Column("override", value=lambda grade: grade.override and grade.override.reason),
    ]


def _for_a_reader(grades: Grades) -> list[Column[Grade]]:
    def figure(heading: str, text: Callable[[Grade], object]) -> Column[Grade]:
        return Column(heading=heading, text=lambda grade: str(text(grade) or "-"), align="right")

    def verdict(baseline: str) -> Column[Grade]:
        return Column(heading=f"Beats {baseline}", text=lambda grade: grade.beats[baseline].in_words())

    marks = [figure(f"Mark /{grades.scheme.out_of:g}", _mark_in_words)] if grades.scheme else []
    return [
        Column("name", "Name"),
        Column("id", "Id"),
        Column("bot", "Bot"),
        Column(heading="Status", text=lambda grade: f"{grade.status}, late" if grade.late else grade.status),
        *marks,
        figure("In class", lambda grade: grade.result and grade.result.class_rank),
        figure("Rank", _of_the_rating("rank").value_of),
        figure("Elo", _elo_in_words),
        figure("Faults", lambda grade: grade.result and f"{grade.result.row.faults:,}"),
        *(verdict(baseline) for baseline in grades.baselines),
    ]


def _mark_in_words(grade: Grade) -> str | None:
    if grade.override and grade.computed:
        return f"{grade.mark:g} (yours; earned {grade.computed.points:g})"
    if grade.mark is not None:
        return f"{grade.mark:g} (yours)" if grade.override else f"{grade.mark:g}"
    return "?" if grade.questions else None


def _elo_in_words(grade: Grade) -> str | None:
    row = _rated(grade)
    return elo_text(row) if row else None
