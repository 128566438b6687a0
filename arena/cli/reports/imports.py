"""Tells the organiser how an import went. `again` is always the command that repeats the import."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Sequence

from arena.course.downloads.enrolment import Unmatched
from arena.course.downloads.outcomes import Imported, ImportReport
from arena.register.ledger.people import Person
from arena.report.columns import Column, as_csv, as_json_rows, as_text
from arena.terminal.remedies import with_remedies
from arena.text import for_a_shell, listing, printable

_COLUMNS: list[Column[Imported]] = [
    Column("name", "Entrant", value=lambda row: row.person.name),
    Column("id", "Id", value=lambda row: row.person.shown_id, text=lambda row: _labelled_id(row.person)),
    Column("late"),
    Column("accepted"),
    Column("reason"),
    Column("bot", "Bot", value=lambda row: row.work.entry.name),
    Column("email", value=lambda row: row.person.email),
    Column("result", "Result", text=lambda row: f"{row.result}, late" if row.late else row.result),
    Column("site_id", value=lambda row: row.sender.id and printable(row.sender.id)),
]


def render_import(report: ImportReport, style: str, again: Sequence[str]) -> str:
    if style == "csv":
        return as_csv(_COLUMNS, report.outcomes)
    if style == "json":
        return json.dumps(
            {
                "entries": as_json_rows(_COLUMNS, report.outcomes),
                "unmatched": [_unmatched_as_json(unmatched, again) for unmatched in report.unmatched],
                "missing": [{"name": one.name, "id": one.shown_id, "email": one.email} for one in report.missing],
                "site": report.site or None,
            }
        )
    refusals = [_refusal(outcome) for outcome in report.outcomes if outcome.result == "refused"]
    return "\n\n".join([as_text(_COLUMNS, report.outcomes), *refusals, *notes_for_organiser(report, again)])


def notes_for_organiser(report: ImportReport, again: Sequence[str]) -> list[str]:
    """Give paragraphs on what the rows don't show. The last sums up."""
    how_it_was_read = [with_remedies(note.message, note.remedies) for note in report.notes]
    return [
        "\n".join([report.how_it_was_read(), *how_it_was_read]),
        *_on_the_class_list(report, again),
        *(with_remedies(warning.message, warning.remedies) for warning in report.warnings),
        *_on_what_is_unchecked(report),
        report.in_sum(),
    ]


def _labelled_id(person: Person) -> str:
    """Moodle's number would pass for a school's id."""
    number = person.site_ids.get("moodle")
    return f"Moodle's {number}" if number and not person.ids else person.shown_id or ""


def _refusal(outcome: Imported) -> str:
    person = outcome.person
    heading = f"Refused: {person} <{person.email}>" if person.email and person.shown_id else f"Refused: {person}"
    reason = outcome.reason or ""
    if outcome.work.playing:
        reason += f"\nThe previous version of {outcome.work.entry.name} was not replaced."
    return f"{heading}\n{textwrap.indent(reason, '  ')}"


def _settling(unmatched: Unmatched, again: Sequence[str]) -> str:
    return for_a_shell(*again, "--credit", unmatched.handle, "WHO")


def _unmatched_as_json(unmatched: Unmatched, again: Sequence[str]) -> dict[str, str | None]:
    sender = unmatched.sender
    return {
        "name": sender.shown_name,
        "id": sender.id,
        "reason": unmatched.reason,
        "command": _settling(unmatched, again),
    }


def _on_the_class_list(report: ImportReport, again: Sequence[str]) -> list[str]:
    paragraphs = []
    if report.unmatched:
        lines = ["Not matched to the class list, and so imported under the name in the download:"]
        for unmatched in report.unmatched:
            lines += [f"  {unmatched.sender}: {unmatched.reason}", f"    {_settling(unmatched, again)}"]
        lines.append("For WHO, put the student's id, address or name. For a group, give a --credit for each member.")
        paragraphs.append("\n".join(lines))
    if report.missing:
        lines = ["On the class list, with no submission found:", *(f"  {person}" for person in report.missing)]
        paragraphs.append("\n".join(lines))
    return paragraphs


def _on_what_is_unchecked(report: ImportReport) -> list[str]:
    waiting = defaultdict(list)
    for outcome in report.outcomes:
        if outcome.problem:
            waiting[outcome.problem].append(str(outcome.person))
    return [
        f"Not checked, through no fault of theirs: {listing(names)}.\n  {problem}\n"
        "  Their work is kept, and is checked by the next import or run."
        for problem, names in waiting.items()
    ]
