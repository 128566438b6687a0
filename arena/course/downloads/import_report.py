"""Tells the organiser how an import went."""

import json
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from arena.course.downloads.class_import import ClassImport, Imported, Unmatched
from arena.course.people.sync import personal_names
from arena.register.records import Person
from arena.report.formats import csv_table, text_table
from arena.text import for_a_shell, listing, plural, printable

_COUNTED_AS = {
    "joined": "joined",
    "replaced": "replaced an earlier version",
    "unchanged": "unchanged",
    "withdrawn": "withdrawn earlier",
    "refused": "refused",
    "unchecked": "not checked",
}
_SITES = {
    "canvas": "Canvas",
    "moodle": "Moodle",
    "blackboard": "Blackboard",
    "brightspace": "Brightspace",
    "gradescope": "Gradescope",
    "github": "GitHub Classroom",
}


def render_import(done: ClassImport, style: str, again: Sequence[str]) -> str:
    """`again` is the command that repeats the import."""
    rows = [_row(outcome) for outcome in done.outcomes]
    if style == "csv":
        return csv_table(list(rows[0]), [list(row.values()) for row in rows])
    if style == "json":
        unmatched = [
            {"name": each.shown_name, "id": each.id, "reason": why.reason, "command": _settling(why, again)}
            for each, why in done.unmatched.items()
        ]
        missing = [{"name": each.name, "id": each.shown_id, "email": each.email} for each in done.missing]
        return json.dumps({"entries": rows, "unmatched": unmatched, "missing": missing, "site": done.site or None})
    refusals = [_refusal(outcome) for outcome in done.outcomes if outcome.result == "refused"]
    return "\n\n".join([_table(done.outcomes), *refusals, *notes_for_organiser(done, again)])


def notes_for_organiser(done: ClassImport, again: Sequence[str]) -> list[str]:
    """Paragraphs on what the rows don't show. The last sums up."""
    source = f"a download from {_SITES[done.site]}" if done.site else "one file or folder for each entrant"
    notes = ["\n".join([f"This was read as {source}.", *done.notes])]
    notes += [*_class_list_notes(done, again), *_teams_that_differ(done.outcomes)]
    notes += personal_names([each.entry for each in done.outcomes if each.entry.playing], "entrant")
    waiting = defaultdict(list)
    for outcome in done.outcomes:
        if outcome.problem:
            waiting[outcome.problem].append(str(outcome.person))
    for problem, names in waiting.items():
        notes.append(f"Not checked, through no fault of theirs: {listing(names)}.\n  {problem}\n  Then import again.")
    counts = Counter[str](outcome.result for outcome in done.outcomes)
    parts = [f"{counts[result]:,} {words}" for result, words in _COUNTED_AS.items() if counts[result]]
    return [*notes, f"{plural(len(done.outcomes), 'submission')}: {listing(parts)}."]


def _row(outcome: Imported) -> dict[str, object]:
    return {
        "name": outcome.person.name,
        "id": outcome.person.shown_id,
        "late": outcome.late,
        "accepted": outcome.accepted,
        "reason": outcome.reason,
        "bot": outcome.entry.name,
        "email": outcome.person.email,
        "result": outcome.result,
        "site_id": outcome.sender.id and printable(outcome.sender.id),
    }


def _table(outcomes: list[Imported]) -> str:
    rows = [
        [each.person.name, _labelled_id(each.person), each.entry.name, each.result + ", late" * each.late]
        for each in outcomes
    ]
    return text_table(["Entrant", "Id", "Bot", "Result"], rows, "llll")


def _labelled_id(person: Person) -> str:
    """Moodle's number would pass for a school's id."""
    number = person.site_ids.get("moodle")
    return f"Moodle's {number}" if number and not person.ids else person.shown_id or ""


def _refusal(outcome: Imported) -> str:
    person, entry = outcome.person, outcome.entry
    stays = f"\nThe previous version of {entry.name} was not replaced." if entry.playing else ""
    heading = f"Refused: {person}" + f" <{person.email}>" * bool(person.email and person.shown_id)
    return f"{heading}\n{textwrap.indent(f'{outcome.reason}{stays}', '  ')}"


def _settling(unmatched: Unmatched, again: Sequence[str]) -> str:
    return for_a_shell(*again, "--credit", unmatched.handle, "WHO")


def _class_list_notes(done: ClassImport, again: Sequence[str]) -> list[str]:
    unmatched = [f"  {each}: {why.reason}\n    {_settling(why, again)}" for each, why in done.unmatched.items()]
    if unmatched:
        unmatched.append(
            "For WHO, put the student's id, address or name. For a group, give a --credit for each member."
        )
    lists = {
        "Not matched to the class list, and so imported under the name in the download:": unmatched,
        "On the class list, with no submission found:": [f"  {person}" for person in done.missing],
    }
    return ["\n".join([heading, *lines]) for heading, lines in lists.items() if lines]


def _teams_that_differ(outcomes: list[Imported]) -> Iterator[str]:
    teams = defaultdict(list)
    for outcome in outcomes:
        if outcome.accepted:
            teams[outcome.entry.id].append(outcome)
    for team in teams.values():
        entry = max((each.entry for each in team), key=lambda entry: len(entry.versions))
        handed_in = {
            version.number: each.person for each in team if (version := entry.version_with(each.person.imported))
        }
        if len(handed_in) > 1 and entry.playing:
            which = listing([f"version {number} is from {person}" for number, person in sorted(handed_in.items())])
            yield (
                f"The team of {entry.name} handed in different bots: {which}. Version {entry.playing.number} plays, "
                "and `arena entrants use` chooses another."
            )
