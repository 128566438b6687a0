"""A final keeps its rules, its limits and its deadline, whatever the tournament file comes to say."""

from datetime import datetime

from arena.config.deadline import Deadline, read_time
from arena.config.tournament import Tournament
from arena.contests.remedies import GradeThatFinal, PlayAnotherFinal
from arena.errors import ArenaError
from arena.league.remedies import StartNextAssignment
from arena.store.finals import Final
from arena.text import listing


def changed_terms(final: Final, tournament: Tournament) -> list[str]:
    """List, in words, what the file has that the final can't be marked under."""
    conditions = final.schedule.conditions
    changes = []
    if (tournament.rules, tournament.seats) != (conditions.rules, final.schedule.seats):
        changes.append("other rules")
    if tournament.limits != conditions.limits:
        changes.append("other limits")
    if _deadline_has_moved_on(final, tournament):
        changes.append("a deadline that is after the final began" if tournament.deadline else "no deadline")
    return changes


def require_same_terms(final: Final, tournament: Tournament) -> None:
    """Refuse a final whose file now seems to be for another assignment."""
    changes = changed_terms(final, tournament)
    if not changes:
        return
    message = (
        f"the league has changed since final {final.number}: it now has {listing(changes)}. "
        "So that final's marks may be for another assignment. Put the settings back as they were, or say what you mean."
    )
    grade_it = [GradeThatFinal(final.number)] if final.result else []
    raise ArenaError(message, PlayAnotherFinal(), StartNextAssignment(), *grade_it)


def deadline_for(final: Final, tournament: Tournament) -> Deadline | None:
    """Give the deadline by which a final's work is late. The file may correct it, up to the moment of the final."""
    if not _deadline_has_moved_on(final, tournament):
        return tournament.deadline
    return read_time(final.deadline) if final.deadline else None


def _deadline_has_moved_on(final: Final, tournament: Tournament) -> bool:
    then = read_time(final.deadline).end if final.deadline else None
    now = tournament.deadline.end if tournament.deadline else None
    return now != then and (now is None or now > datetime.fromisoformat(final.time))
