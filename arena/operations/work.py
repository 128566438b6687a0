"""Decisions on which work plays, and on what is late."""

from arena.config.deadline import Deadline
from arena.course.people.finding import NobodyFits, Who, find, text_for, why_nobodys
from arena.course.remedies import Excuse, UseVersion
from arena.errors import ArenaError
from arena.league import OpenLeague
from arena.operations.outcome import Outcome, deciding
from arena.register.change import Change
from arena.register.ledger.facts import Chosen, Excused, Extended
from arena.register.ledger.people import Entry, Person, names_of
from arena.register.ledger.work import Work
from arena.text import listing, plural


def extend(league: OpenLeague, who: Who, deadline: Deadline | None) -> Outcome:
    """Give somebody a deadline of their own, which their team shares. With none, they go back to the league's."""
    with deciding(league, "extend") as (change, outcome):
        found = find(change.ledger, who)
        before = change.work(found.entry)
        for person in found.people:
            for alias in person.aliases:
                if alias.extension:
                    change.add(Extended(person=alias.id, deadline=None))
            change.add(Extended(person=person.id, deadline=deadline.words if deadline else None))
        after = change.work(found.entry)
        whose = _in_words(found.entry, found.people)
        outcome.say(f"The deadline of {whose} is now {deadline.words if deadline else 'that of the league'}.")
        _mention_what_outlasts(outcome, after, deadline)
        _mention_lateness(outcome, before, after)
        if after.playing and after.playing.is_late:
            outcome.say(f"Version {after.playing.number}, which plays, counts as late.", Excuse(text_for(who, found)))
    return outcome


def excuse(league: OpenLeague, who: Who) -> Outcome:
    """Count all that has been handed in for somebody so far as on time."""
    with deciding(league, "excuse") as (change, outcome):
        found = find(change.ledger, who)
        before = change.work(found.entry)
        for person in found.people:
            change.add(Excused(person=person.id))
        outcome.say(f"What has been handed in so far for {_in_words(found.entry, found.people)} counts as on time.")
        if not _mention_lateness(outcome, before, change.work(found.entry)):
            outcome.say("No version was late.")
    return outcome


def take_back_excuse(league: OpenLeague, who: Who) -> Outcome:
    """Go by when their work arrived again."""
    with deciding(league, "excuse") as (change, outcome):
        found = find(change.ledger, who)
        before = change.work(found.entry)
        for alias in [alias for person in found.people for alias in person.selves if alias.excuse]:
            change.add(Excused(person=alias.id, is_undone=True))
        outcome.say(f"{_in_words(found.entry, found.people)} is no longer excused.")
        after = change.work(found.entry)
        if after.allowance.excuse:
            outcome.say(f"The team still shares the excuse of {change.person(after.allowance.excuse.person)}.")
        _mention_lateness(outcome, before, after)
    return outcome


def use(league: OpenLeague, who: Who, number: int) -> Outcome:
    """Let a version play, as late or as timely as it was. This also settles a question of which should."""
    with deciding(league, "use") as (change, outcome):
        found = find(change.ledger, who)
        found.require_in_the_class()
        name = found.entry.name
        before = change.work(found.entry)
        version = before.version_numbered(number)
        if version is None:
            raise ArenaError(f"{name} has no version {number}; it has {plural(len(before.versions), 'version')}")
        if version.hash is None or not change.register.files.has_program(version.hash):
            raise ArenaError(f"version {number} of {name} never played, and its files have been moved away")
        _choose(change, found.entry, version.digest)
        how = "late" if version.is_late else "on time"
        if version == before.playing:
            outcome.say(f"Version {number} of {name} plays already. It was {how}.")
        else:
            instead = f", in place of version {before.playing.number}" if before.playing else ""
            outcome.say(f"Version {number} of {name} plays again{instead}. It was {how}.")
    return outcome


def withdraw(league: OpenLeague, who: Who) -> Outcome:
    """Take a submitted bot out of the league, with any of its work that still waits for a check."""
    with deciding(league, "withdraw") as (change, outcome):
        try:
            work = change.work(find(change.ledger, who, loosely=False).entry)
        except NobodyFits:
            if isinstance(who, int):
                raise
            raise _nothing_to_withdraw(league, change, who) from None
        name = work.entry.name
        if work.playing:
            outcome.say(f"Withdrew {name}. Its version {work.playing.number} stays in the register.")
        elif work.questions:
            outcome.say(f"The waiting uploads of {name} will not play.")
        elif isinstance(who, int):
            raise ArenaError(f"{name} has no version playing, so there is nothing to withdraw")
        else:
            raise _nothing_to_withdraw(league, change, who)
        _choose(change, work.entry, None)
    return outcome


def _choose(change: Change, entry: Entry, digest: str | None) -> None:
    change.add(Chosen(people=tuple(person.id for person in entry.people), digest=digest))


def _nothing_to_withdraw(league: OpenLeague, change: Change, who: str) -> ArenaError:
    reason = why_nobodys(change.ledger, who)
    if reason:
        return ArenaError(reason)
    names = sorted(entry.name for entry in change.ledger.entries() if change.work(entry).playing)
    others = f"is {names[0]}" if len(names) == 1 else f"are {listing(names) or 'none'}"
    notes = league.notes_on_the_folder()
    message = ". ".join([f"no submitted bot is named '{who}'; there {others}", *(note.message for note in notes)])
    return ArenaError(message, *(remedy for note in notes for remedy in note.remedies))


def _in_words(entry: Entry, people: list[Person]) -> str:
    if all(person.is_nameless for person in people):
        return entry.name
    return f"{entry.name}, by {names_of(people)},"


def _mention_what_outlasts(outcome: Outcome, work: Work, given: Deadline | None) -> None:
    """Say so if the entry has more time than was just given."""
    allowance = work.allowance
    if allowance.is_extended and allowance.extension and (given is None or given.end < allowance.extension.end):
        outcome.say(f"The team still shares a team-mate's deadline, {allowance.extension.words}.")
    elif given and allowance.league_deadline and given.end < allowance.league_deadline.end:
        outcome.say(f"That is before the league's own, {allowance.league_deadline.words}, which counts instead.")


def _mention_lateness(outcome: Outcome, before: Work, after: Work) -> bool:
    """Name each version that has become late or on time. Returns whether there is any."""
    was_late = {version.digest: version.is_late for version in before.versions}
    changed = [version for version in after.versions if was_late.get(version.digest) != version.is_late]
    for version in changed:
        outcome.say(f"Version {version.number} is now {'late' if version.is_late else 'on time'}.")
    if after.playing and after.playing.digest != (before.playing.digest if before.playing else None):
        outcome.say(f"Version {after.playing.number} plays.")
    timely = before.timely if before.playing and before.playing.is_late else None
    if timely and after.playing and not after.playing.is_late and after.playing.digest != timely.digest:
        sentence = f"Version {after.playing.number} now counts alone, even if version {timely.number} would earn more."
        outcome.say(sentence, UseVersion(after.entry.name, timely.number))
    return bool(changed)
