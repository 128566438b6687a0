"""The grades in each format."""

import json
from typing import Any

from arena.course.marks.grades import Grade, Grades
from arena.course.marks.verdicts import Beats
from arena.report.formats import csv_table, text_table
from arena.report.standings import elo_text

_COLUMNS = ("name", "id", "email", "bot", "status", "rank", "elo", "low", "high", "games", "faults", "late")


def render_grades(grades: Grades, style: str) -> str:
    if style == "json":
        final = grades.final and {"number": grades.final.number, "time": grades.final.time}
        return json.dumps({"entrants": [_as_json(grade, grades) for grade in grades.rows], "final": final})
    if style == "csv":
        # The baseline's name comes last, so that no heading starts like a formula.
        header = [*_COLUMNS, *(f"{field} v {name}" for name in grades.baselines for field in Beats._fields)]
        rows = [[*_figures(each), *(cell for beats in each.beats.values() for cell in beats)] for each in grades.rows]
        # Newer columns follow the older ones, for scripts that count them.
        newer = [_class_figures(each, grades) for each in grades.rows]
        for each in newer:
            if isinstance(points := each.get("points"), dict):
                each["points"] = ", ".join(f"{name}: {value:g}" for name, value in points.items())
        header += list(newer[0] if newer else ())
        return csv_table(header, [[*row, *more.values()] for row, more in zip(rows, newer, strict=True)])
    figures = [*([f"Mark /{grades.scheme.out_of:g}"] if grades.scheme else []), "In class", "Rank", "Elo", "Faults"]
    header = ["Name", "Id", "Bot", "Status", *figures, *(f"Beats {name}" for name in grades.baselines)]
    align = "llll" + "r" * len(figures) + "l" * len(grades.baselines)
    return text_table(header, [_as_text(grade, grades) for grade in grades.rows], align)


def _figures(grade: Grade) -> list[object]:
    email, row = grade.person and grade.person.email, grade.result and grade.result.row
    rating = [row.rank, row.elo, row.low, row.high] if row and row.rated else [None] * 4
    played = [row.games, row.faults] if row else [None, None]
    return [grade.name, grade.id, email, grade.bot, grade.status, *rating, *played, grade.late]


def _class_figures(grade: Grade, grades: Grades) -> dict[str, Any]:
    figures = {"class_rank": grade.result and grade.result.class_rank, "days_late": grade.days_late}
    if not grades.scheme:
        return figures
    points = grade.mark and {part.name: part.points for part in grade.mark.parts}
    return {**figures, "mark": grade.mark and grade.mark.points, "out_of": grades.scheme.out_of, "points": points}


def _as_json(grade: Grade, grades: Grades) -> dict[str, Any]:
    beats = {name: each._asdict() for name, each in grade.beats.items()}
    figures = dict(zip(_COLUMNS, _figures(grade), strict=True))
    return {**figures, "reason": grade.refusal, "beats": beats, **_class_figures(grade, grades)}


def _as_text(grade: Grade, grades: Grades) -> list[str]:
    result = grade.result
    row = result.row if result else None
    rating = [str(result.class_rank), str(row.rank), elo_text(row)] if result and row and row.rated else ["-"] * 3
    if grades.scheme:
        rating.insert(0, f"{grade.mark.points:g}" if grade.mark else "-")
    who = [grade.name, grade.id or "", grade.bot, grade.status + ", late" * grade.late]
    return [*who, *rating, f"{row.faults:,}" if row else "-", *(each.in_words() for each in grade.beats.values())]
