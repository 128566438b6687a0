"""Tells the organiser how an import went."""

import json
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from arena.entrants.bots import name_key
from arena.report.formats import csv_table, text_table
from arena.season.importing.class_import import ClassImport, Outcome
from arena.text import listing, plural, printable

_WITHDRAWN = "The organiser withdrew this bot, and it hasn't changed since."
_COUNTED_AS = {
    "joined": "joined",
    "replaced": "replaced an earlier version",
    "unchanged": "unchanged",
    "withdrawn": "withdrawn earlier",
    "refused": "refused",
    "unchecked": "not checked",
}


def render_import(done: ClassImport, style: str) -> str:
    rows = [_row(outcome) for outcome in done.outcomes]
    if style == "csv":
        return csv_table(list(rows[0]), [list(row.values()) for row in rows])
    if style == "json":
        unmatched = [
            {"name": printable(each.name), "id": each.id, "reason": why} for each, why in done.unmatched.items()
        ]
        missing = [{"name": each.name, "id": each.id, "email": each.email} for each in done.missing]
        return json.dumps({"entries": rows, "unmatched": unmatched, "missing": missing})
    refusals = [_refusal(outcome) for outcome in done.outcomes if outcome.result == "refused"]
    return "\n\n".join([_table(done.outcomes), *refusals, *notes_for_organiser(done)])


def notes_for_organiser(done: ClassImport) -> list[str]:
    """Paragraphs on what the rows don't show. The last sums up."""
    notes = [*_class_list_notes(done), *_numbered_names(done)]
    if personal := list(_personal_names(done)):
        notes.append(
            f"The site will show {plural(len(personal), 'bot')} under the entrant's own name, id or address: "
            f"{listing(personal, most=3)}.\nTo keep those private, import with --roster and a `bot` column."
        )
    waiting = defaultdict(list)
    for outcome in done.outcomes:
        if outcome.problem:
            waiting[outcome.problem].append(_who(outcome.entrant.name, outcome.entrant.id))
    for problem, names in waiting.items():
        notes.append(f"Not checked, through no fault of theirs: {listing(names)}.\n  {problem}\n  Then import again.")
    counts = Counter[str](outcome.result for outcome in done.outcomes)
    parts = [f"{counts[result]:,} {words}" for result, words in _COUNTED_AS.items() if counts[result]]
    return [*notes, f"{plural(len(done.outcomes), 'submission')}: {listing(parts)}."]


def _row(outcome: Outcome) -> dict[str, object]:
    entrant = outcome.entrant
    return {
        "name": entrant.name,
        "id": entrant.id,
        "late": entrant.late,
        "accepted": outcome.accepted,
        "reason": _WITHDRAWN if outcome.result == "withdrawn" else entrant.reason,
        "bot": entrant.bot,
        "email": entrant.email,
        "result": outcome.result,
    }


def _table(outcomes: list[Outcome]) -> str:
    rows = [
        [each.entrant.name, each.entrant.id or "", each.entrant.bot, each.result + ", late" * each.entrant.late]
        for each in outcomes
    ]
    return text_table(["Entrant", "Id", "Bot", "Result"], rows, "llll")


def _refusal(outcome: Outcome) -> str:
    entrant = outcome.entrant
    stays = f"\nThe previous version of {entrant.entered.bot} was not replaced." if entrant.entered else ""
    heading = f"Refused: {_who(entrant.name, entrant.id)}" + f" <{entrant.email}>" * bool(entrant.email)
    return f"{heading}\n{textwrap.indent(f'{entrant.reason}{stays}', '  ')}"


def _class_list_notes(done: ClassImport) -> list[str]:
    unmatched = [f"  {_who(sender.name, sender.id)}: {why}" for sender, why in done.unmatched.items()]
    missing = [f"  {_who(student.name, student.id)}" for student in done.missing]
    lists = {
        "Not matched to the class list, and so imported under the name in the download:": unmatched,
        "On the class list, with no submission found:": missing,
    }
    return ["\n".join([heading, *lines]) for heading, lines in lists.items() if lines]


def _numbered_names(done: ClassImport) -> Iterator[str]:
    for sender, entrant, result, _ in done.outcomes:
        wanted = done.chosen_names.get(sender, entrant.name)
        if result == "joined" and entrant.bot.rpartition(" ")[0] == wanted:
            yield f"The name '{wanted}' was taken, so {_who(entrant.name, entrant.id)} plays as '{entrant.bot}'."


def _personal_names(done: ClassImport) -> Iterator[str]:
    """Every bot's name is personal, unless the class list chose it and it is none of the entrant's details."""
    for sender, entrant, result, _ in done.outcomes:
        if entrant.entered and result != "withdrawn":
            shown, chosen = entrant.entered.bot, done.chosen_names.get(sender)
            details = {name_key(each) for each in (entrant.name, entrant.id, entrant.email) if each}
            if not (chosen and shown.startswith(chosen)) or name_key(chosen) in details:
                yield shown


def _who(name: str, identifier: str | None) -> str:
    return f"{name} ({identifier})" if identifier else name
