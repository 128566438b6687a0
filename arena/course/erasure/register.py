"""Takes a person out of the register. This is the only code that removes facts."""

from arena.course.erasure.plan import Erasure
from arena.course.marks.feedback import StoredFeedback
from arena.register.attachments import attachment_of, contents_of
from arena.register.drafts import forget_drafts
from arena.register.ledger.facts import Fact, FeedbackFiled, FeedbackReleased, HandIn
from arena.register.storage.register import Register


def forget(register: Register, erasure: Erasure) -> None:
    """Remove their facts, with all that hangs on those. Call it inside a transaction."""
    new_hashes = _keep_under_new_keys(register, erasure)
    facts = list(erasure.facts_left(new_hashes))
    register.rewrite(facts)
    _remove_attachments(register, erasure, facts)
    for person in erasure.ids:
        forget_drafts(register, person)
        for job in register.jobs.of_person(person):
            register.jobs.remove(job)
    files = [file for fact in facts if isinstance(fact, HandIn) for file in contents_of(register, fact).files]
    register.files.keep_only(files, erasure.programs_in(facts))


def _keep_under_new_keys(register: Register, erasure: Erasure) -> dict[tuple[int, str], str]:
    """Store a team's versions as they play under its new key. Returns their hashes, by entry and old hash."""
    new_hashes = {}
    for trace in erasure.traces:
        if trace.is_shared and trace.loses_its_key:
            for version in trace.entry.numbered:
                program = register.files.program(version.hash)
                if program:
                    new_hashes[trace.entry.id, version.hash] = register.files.keep_program(trace.kept_as(program))
    return new_hashes


def _remove_attachments(register: Register, erasure: Erasure, facts_left: list[Fact]) -> None:
    wanted = {attachment_of(fact.id) for fact in facts_left}
    for check in erasure.checks_that_quote_a_name():
        wanted.discard(attachment_of(check.id))
        if check.program:  # Then the bot is kept without the names that its files came under.
            wanted.discard(attachment_of(check.hand_in))
    for name in set(register.attachments.names("fact ")) - wanted:
        register.attachments.remove(name)
    for fact in facts_left:
        if isinstance(fact, FeedbackFiled | FeedbackReleased):
            feedback = register.attachments.get(attachment_of(fact.id), StoredFeedback)
            cleaned = erasure.cleaned(fact, feedback) if feedback else None
            if cleaned != feedback:
                register.attachments.put(attachment_of(fact.id), cleaned)
