"""Words each question that holds a mark back, with the steps that settle it."""

from arena.course.remedies import CheckWork, Excuse, GiveTheTime, UseVersion
from arena.events import Notice
from arena.register.ledger.work import Question, Work
from arena.text import timestamp, to_the_minute


def in_words(work: Work, question: Question) -> Notice:
    name = work.entry.name
    if question.kind == "unchecked":
        when = to_the_minute(timestamp(question.hand_in.arrived))
        return Notice(f"Work for {name} that came by {when} UTC has not been checked.", (CheckWork(),))
    assert question.version
    number = question.version.number
    if question.kind == "late_with_extension":
        sentence = (
            f"Version {number} of {name} was late for the class, but has no time, so it may have come within the "
            "extension."
        )
        return Notice(sentence, (Excuse(name), GiveTheTime(name, number)))
    assert work.chosen
    sentence = (
        f"Version {number} of {name} came in a download with no time, and differs from version {work.chosen.number}, "
        "which plays. Nothing says which is the later."
    )
    return Notice(sentence, (UseVersion(name, work.chosen.number), UseVersion(name, number)))
