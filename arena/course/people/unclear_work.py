"""Holds back the marks of students who may be the authors of imported work that is nobody's yet."""

from arena.course.people.finding import handle_of
from arena.course.people.matching import possible_authors
from arena.course.people.senders import class_for_matching, untied_senders
from arena.course.remedies import CreditTheWork
from arena.events import Notice
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry
from arena.register.ledger.work import Terms


def questions_from_imports(ledger: Ledger, terms: Terms) -> dict[Entry, list[Notice]]:
    """Give a question to each student who has no work of their own, and whose name or id an unclear submission has.

    A student may read these, so they name no sender.
    """
    senders = untied_senders(ledger)
    unclear = [sender for sender, person in senders.items() if person.hand_ins and not person.listed]
    if not unclear:
        return {}
    questions: dict[Entry, list[Notice]] = {}
    for sender, students in possible_authors(unclear, class_for_matching(ledger)).items():
        bot = senders[sender].entry.name
        for student in students:
            if not ledger.work(student.entry, terms).versions:
                sentence = f"The bot {bot} was imported with no clear author, and may be the work of {student}."
                remedy = CreditTheWork(bot, sender.id or sender.shown_name, handle_of(student))
                questions.setdefault(student.entry, []).append(Notice(sentence, (remedy,)))
    return questions
