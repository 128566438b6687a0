"""Tells a student which work their mark is for, and each decision that touched it.

The sentences name no bot and nobody else, so that erasing somebody needn't touch them.
"""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from arena.course.marks.grades import Grade
from arena.course.record import WAYS, arrival_in_words
from arena.register.ledger.facts import Chosen
from arena.register.ledger.people import Person
from arena.register.ledger.work import Version, Work


class Ground(Struct, frozen=True):
    """This shape is stored."""

    time: datetime
    text: str


def grounds_of(grade: Grade) -> list[Ground]:
    """List them, the oldest first."""
    if not grade.person or not grade.work:
        return []
    grounds = [*_work(grade, grade.work), *_decisions(grade.person, grade.work)]
    if grade.override:
        grounds.append(Ground(grade.override.time, "Your teacher gave you a mark of their own."))
    return sorted(grounds, key=lambda ground: ground.time)


def _work(grade: Grade, work: Work) -> Iterator[Ground]:
    if grade.version:
        better = " It earns more than the other, so it counts." if grade.passed_over else " It is the one that counts."
        if grade.passed_over and grade.computed and grade.passed_over.mark.points == grade.computed.points:
            better = " It earns as much as the other, and counts."
        yield _arrival(work, grade.version, better if grade.result else "")
    if grade.passed_over:
        yield _arrival(work, grade.passed_over.version, f" It would earn {grade.passed_over.mark.points:g}.")
    if grade.has_newer_work and grade.result and work.playing:
        yield _arrival(work, work.playing, " It has not played in the final.")


def _arrival(work: Work, version: Version, outcome: str) -> Ground:
    hand_in = version.arrival
    text = f"Version {version.number} came {WAYS[hand_in.source]}, {arrival_in_words(work, hand_in)}.{outcome}"
    return Ground(hand_in.arrived, text)


def _decisions(person: Person, work: Work) -> Iterator[Ground]:
    allowance = work.allowance
    mates = [stay for stay in work.entry.present if stay.person is not person]
    if mates:
        since = max(stay.since for stay in work.entry.present)
        yield Ground(max(since, person.enrolled), "Your team was formed. Its members share one bot and its mark.")
    selves = [alias for stay in work.entry.present for alias in stay.person.selves]
    for alias in selves:
        extension = alias.extension
        if extension and allowance.extension and extension.deadline == allowance.extension.words:
            whose = "You were" if alias in person.selves else "A team-mate was"
            yield Ground(extension.time, f"{whose} given until {extension.deadline}.")
            break
    if allowance.excuse:
        yield Ground(allowance.excuse.time, "Your teacher excused the lateness of all that had come by then.")
    if isinstance(work.because, Chosen):
        chosen = f"chose version {work.chosen.number} to play" if work.chosen else "withdrew your bot"
        yield Ground(work.because.time, f"Your teacher {chosen}.")
