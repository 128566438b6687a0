"""Gives each submission its entrant in the record, and each entrant a bot's name that is theirs alone and stays."""

import itertools
import re
from collections import Counter

from arena.entrants.bots import MAX_NAME, name_key
from arena.entrants.submitted import submittable_name
from arena.errors import ArenaError
from arena.season.class_list import Student
from arena.season.import_record import Entrant, ImportRecord
from arena.season.importing.download import Sender
from arena.season.spelling import id_key
from arena.text import is_unsafe, printable


def enrol(
    senders: list[Sender], students: dict[Sender, Student], record: ImportRecord, listed_names: list[str]
) -> dict[Sender, Entrant]:
    """Adds the new entrants to the record, and brings the others up to date."""
    entrants = _recognise(senders, students, record.entrants)
    for sender in senders:
        if sender not in entrants:
            entrants[sender] = Entrant(name=printable(sender.name), bot="", late=sender.late)
            record.entrants.append(entrants[sender])
        entrant, student = entrants[sender], students.get(sender)
        kept = [mark for mark in entrant.known_as if not (student and mark.startswith("student "))]
        entrant.known_as = sorted({*kept, *_marks(sender, student)})
        entrant.id = (student and student.id) or sender.id or entrant.id
        if student:
            entrant.name, entrant.email = student.name, student.email
    chosen = {sender: student.bot for sender, student in students.items() if student.bot}
    for sender in sorted(senders, key=lambda sender: sender not in chosen):  # A name on the class list has first pick.
        entrant = entrants[sender]
        if sender in chosen or not entrant.bot:
            others = [each for each in record.entrants if each is not entrant]
            held = [*(each.bot for each in others), *(each.entered.bot for each in others if each.entered)]
            entrant.bot = _free_name(chosen.get(sender, entrant.name), {*map(name_key, held + listed_names)})
    return {sender: entrants[sender] for sender in senders}


def enrol_class(
    students: list[Student], record: ImportRecord, listed_names: list[str], in_use: set[str]
) -> list[Entrant]:
    """An entrant for each student, who may have handed nothing in. A bot whose name's key is `in_use` isn't renamed."""
    record.class_list = students
    known = {mark: entrant for entrant in record.entrants for mark in entrant.known_as}
    for student in sorted(students, key=lambda student: not student.bot):
        if (mark := student_mark(student)) not in known:
            known[mark] = Entrant(name=student.name, bot="", status="invited", reason=None, known_as=[mark])
            record.entrants.append(known[mark])
        entrant = known[mark]
        entrant.name, entrant.id, entrant.email = student.name, student.id, student.email
        if not entrant.bot or (student.bot and name_key(entrant.bot) not in in_use):
            held = [each.bot for each in record.entrants if each is not entrant]
            entrant.bot = _free_name(student.bot or student.name, {*map(name_key, held + listed_names)})
    return [known[student_mark(student)] for student in students]


def student_mark(student: Student) -> str:
    """It is in the `known_as` of the entrant who is this student."""
    return f"student {id_key(student.id or student.email or student.bot or student.name)}"


def _marks(sender: Sender, student: Student | None) -> list[str]:
    own = f"{sender.site} {sender.id}" if sender.site else f"file {printable(sender.name)}"
    return [own, student_mark(student)] if student else [own]


def _recognise(senders: list[Sender], students: dict[Sender, Student], earlier: list[Entrant]) -> dict[Sender, Entrant]:
    found: dict[Sender, Entrant] = {}
    unclaimed = list(earlier)
    for rank in range(2):  # The course site's id is surer than the class list.
        for sender in senders:
            marks = set(_marks(sender, students.get(sender))[rank : rank + 1])
            if sender not in found and (known := [each for each in unclaimed if marks & set(each.known_as)]):
                found[sender] = known[0]
                unclaimed.remove(known[0])

    # A name alone will do if only one has it on either side, and no ids say that they are two people.
    rest = [sender for sender in senders if sender not in found]
    now, then = Counter(name_key(each.name) for each in rest), Counter(name_key(each.name) for each in unclaimed)
    namesakes = {
        name_key(each.name): each for each in unclaimed if now[name_key(each.name)] == then[name_key(each.name)] == 1
    }
    is_new_assignment = not found and len(namesakes) > 1  # Moodle numbers its participants anew for each one.
    for sender in rest:
        if namesake := namesakes.get(name_key(sender.name)):
            kinds = {mark.split()[0] for mark in namesake.known_as}
            has_other_id = sender.site in kinds and not (sender.site == "moodle" and is_new_assignment)
            if not has_other_id and not (sender in students and "student" in kinds):
                found[sender] = namesake
    return found


def _free_name(wanted: str, taken: set[str]) -> str:
    """Namesakes are numbered. Their ids would tell them apart too, but must stay off the site."""
    try:
        name = submittable_name(wanted)
    except ArenaError:
        name = _usable(wanted)
    numbered = (f"{name[: MAX_NAME - 5].rstrip()} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if name_key(each) not in taken)


def _usable(name: str) -> str:
    name = "".join(" " if is_unsafe(each) else each for each in name)
    name = " ".join(re.sub(r"[./\\]", " ", name).split())[:MAX_NAME]
    try:
        return submittable_name(name.encode()[:190].decode(errors="ignore"))
    except ArenaError:
        return "entrant"
