"""Notices that two people have changed one thing at once."""

from collections.abc import Iterable

from arena.course.record import log_of, maker_of
from arena.errors import ArenaError
from arena.register.change import Change
from arena.register.ledger import facts
from arena.register.ledger.facts import Decision, Fact, Maker

_Subject = tuple[type[Fact], int | None]  # a kind of decision, and the person or the entry that it is about


class ChangedMeanwhile(ArenaError):
    """Somebody else has changed the same thing since the asker last looked."""

    def __init__(self, maker: str, what_they_did: str = "") -> None:
        news = f"{maker} changed this after you opened the page. {what_they_did}".rstrip()
        super().__init__(f"{news} Your change is not saved. If you still want it, send it again.")


def refuse_conflicts(change: Change, decided: Iterable[Fact], by: Maker, last_fact_seen: int) -> None:
    """Raise if somebody else has decided one of the same things since `last_fact_seen`."""
    subjects = {subject for fact in decided for subject in _subjects_of(fact)}
    for fact in reversed(change.ledger.facts):
        if fact.id <= last_fact_seen:
            return
        if isinstance(fact, Decision) and fact.by != by and subjects.intersection(_subjects_of(fact)):
            told = [event.text for event in log_of(change.ledger, change.terms) if event.fact == fact.id]
            raise ChangedMeanwhile(maker_of(fact, change.ledger), *told)


def _subjects_of(fact: Fact) -> list[_Subject]:
    match fact:
        case facts.AboutAPerson() | facts.Commented():
            return [(type(fact), fact.person)]
        case facts.Renamed():
            return [(type(fact), fact.entry)]
        case facts.Chosen():
            return [(type(fact), person) for person in fact.people]
        case facts.LinkSet():
            return [(type(fact), None)]
    return []
