"""Gives work from Moodle its time. The download has none, and the grading worksheet may come with it, before or after.

A worksheet says when each student last changed their work, so it dates their latest hand-in from Moodle. One that comes
with the download does so for good. One that comes apart from it may be out of date, and gives way to a newer one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from arena.config.deadline import Deadline
from arena.course.people.details import Details
from arena.events import Notice
from arena.register.change import Change, now
from arena.register.ledger.facts import Dated, HandIn, TimeListed
from arena.register.ledger.people import Person, names_of
from arena.text import plural

_NO_ZONE = "The worksheet's times have no zone. To have them count, give the league a deadline and give it again."
_HAS_NEWER_WORK = "By the worksheet, these changed their work after it was imported: {}. Import a new download."
_IS_IN_THE_FUTURE = (
    "The worksheet's times for these are still to come, so they were not used: {}. Set Moodle's time zone to the "
    "deadline's, and download the worksheet again."
)
_IS_TOO_OLD = (
    "The worksheet was given before the deadline, so it can't say when the work of these came: {}. Give a new one as "
    "the class list."
)
_IS_USED_UP = "The worksheet has the time of earlier work, but not of the latest, for: {}. Give a new one."
_WAS_GIVEN_EARLIER = (
    "The times of these come from a worksheet that was given earlier: {}. If any has handed in since, give a new one."
)


def list_times(change: Change, people: Mapping[Details, Person]) -> list[Notice]:
    """Record the times of a class list that is a worksheet. They date no work until `date_work` is called."""
    timed = {person: row.handed_in for row, person in people.items() if row.handed_in}
    deadline = change.terms.deadline
    if deadline is None:
        return [Notice(_NO_ZONE)] if timed else []
    to_come = []
    for person, clock in timed.items():
        if _moment_of(clock, deadline) > now():
            to_come.append(person)
            continue
        last = _latest_listed(person)
        # The same time says more once the deadline has passed: that nothing came after it in time.
        is_confirmed = last and last.clock == clock and _deadline_is_between(change, person, last.time, now())
        if last is None or last.clock < clock or is_confirmed:
            change.add(TimeListed(person=person.id, clock=clock))
    return [Notice(_IS_IN_THE_FUTURE.format(names_of(to_come)))] if to_come else []


def date_work(change: Change, people: Mapping[Details, Person], downloaded: Mapping[Person, int]) -> list[Notice]:
    """Date all the work that the worksheets so far can.

    `people` are the rows of the class list that has just come, if one has. `downloaded` is each person's hand-in in the
    Moodle download that has just come, likewise.
    """
    deadline = change.terms.deadline
    if deadline is None:
        return []
    clocks = {person: row.handed_in for row, person in people.items() if row.handed_in}
    dater = _Dater(change, deadline)
    for person in change.ledger.people():
        if person in downloaded and person in clocks:
            dater.date_for_good(person, change.ledger.hand_ins[downloaded[person]], clocks[person])
        else:
            dater.date_the_latest(person, is_concerned=person in clocks or person in downloaded)
    return list(dater.notes())


class _Dater:
    def __init__(self, change: Change, deadline: Deadline) -> None:
        self._change = change
        self._deadline = deadline
        self._dated: set[int] = set()
        self._to_name: dict[str, list[Person]] = defaultdict(list)  # by the sentence

    def date_for_good(self, person: Person, hand_in: HandIn, clock: datetime) -> None:
        """Date a download's hand-in by the worksheet that came with it."""
        known = self._change.ledger.dates.get(hand_in.id)
        if self._dates_other_work(person, hand_in, clock):
            self._to_name[_IS_USED_UP].append(person)
        elif _moment_of(clock, self._deadline) > hand_in.time:
            pass  # The same files came again, and count from when Arena first had them.
        elif known is None or not known.is_firm or clock <= known.clock:
            self._date(hand_in, clock, is_firm=True)

    def date_the_latest(self, person: Person, *, is_concerned: bool) -> None:
        """Date their latest hand-in by the latest worksheet. They are named only if the command `is_concerned`."""
        listed = _latest_listed(person)
        hand_ins = _from_moodle(person)
        if listed is None or not hand_ins:
            return
        hand_in = hand_ins[-1]
        known = self._change.ledger.dates.get(hand_in.id)
        came_first = listed.id < hand_in.id
        sentence = None
        if known and (known.clock > listed.clock or (known.is_firm and known.clock == listed.clock)):
            return
        if _moment_of(listed.clock, self._deadline) > hand_in.time or (known and known.is_firm):
            sentence = _HAS_NEWER_WORK
        elif self._dates_other_work(person, hand_in, listed.clock):
            sentence = _IS_USED_UP
        elif came_first and _deadline_is_between(self._change, person, listed.time, hand_in.time):
            sentence = _IS_TOO_OLD
        else:
            self._date(hand_in, listed.clock, is_firm=False)
            sentence = _WAS_GIVEN_EARLIER if came_first and hand_in.id in self._dated else None
        if sentence and is_concerned:
            self._to_name[sentence].append(person)

    def notes(self) -> Iterator[Notice]:
        if self._dated:
            yield Notice(
                f"Moodle's worksheet gave the time of {plural(len(self._dated), 'hand-in')}. Its times have no zone, "
                f"so they were read in the deadline's, {self._deadline.start.tzinfo}."
            )
        for sentence, people in self._to_name.items():
            yield Notice(sentence.format(names_of(people)))

    def _dates_other_work(self, person: Person, hand_in: HandIn, clock: datetime) -> bool:
        dates = self._change.ledger.dates
        others = [other for other in _from_moodle(person) if other.id != hand_in.id and other.id in dates]
        return any(dates[other.id].clock == clock and other.digest != hand_in.digest for other in others)

    def _date(self, hand_in: HandIn, clock: datetime, *, is_firm: bool) -> None:
        known = self._change.ledger.dates.get(hand_in.id)
        arrived = _moment_of(clock, self._deadline)
        if known is None or (known.arrived, known.is_firm) != (arrived, is_firm):
            self._change.add(Dated(hand_in=hand_in.id, arrived=arrived, clock=clock, is_firm=is_firm))
            self._dated.add(hand_in.id)


def _moment_of(clock: datetime, deadline: Deadline) -> datetime:
    """Read a time in the deadline's zone. One that comes twice, as the clocks go back, is taken for the earlier."""
    return clock.replace(tzinfo=deadline.start.tzinfo).astimezone(UTC)


def _latest_listed(person: Person) -> TimeListed | None:
    listed = [alias.time_listed for alias in person.selves if alias.time_listed]
    return max(listed, key=lambda fact: (fact.clock, fact.id), default=None)


def _from_moodle(person: Person) -> list[HandIn]:
    """List their hand-ins from Moodle, in the order in which they were imported."""
    hand_ins = [hand_in for alias in person.selves for hand_in in alias.hand_ins if hand_in.site == "moodle"]
    return sorted(hand_ins, key=lambda hand_in: hand_in.id)


def _deadline_is_between(change: Change, person: Person, earlier: datetime, later: datetime) -> bool:
    deadline = change.work(person.entry).allowance.deadline
    return deadline is not None and earlier < deadline.end <= later
