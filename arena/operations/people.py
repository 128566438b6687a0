"""Decisions on who is in the class, in which team, and under what name."""

from collections.abc import Sequence

from arena.course.people.claims import notes_on_claims
from arena.course.people.details import Details
from arena.course.people.finding import Who, find, text_for, why_nobodys
from arena.course.people.sync import notes_on_personal_names, sync_class
from arena.course.remedies import BringBack, DropSomebody, ReleaseFeedback
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.league import OpenLeague
from arena.operations.outcome import Outcome, deciding
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.facts import Commented, Dropped
from arena.register.ledger.people import Entry, Person, names_of
from arena.register.names import is_taken, submittable_name
from arena.text import plural, printable


def sync(league: OpenLeague, class_list: list[Details], *, in_brief: bool = False) -> Outcome:
    """Add and correct people from a class list. It drops nobody. `in_brief`, one sentence tells of all newcomers."""
    with deciding(league, "sync") as (change, outcome):
        synced = sync_class(change, class_list)
        if in_brief and synced.added:
            outcome.say(f"Added {plural(len(synced.added), 'student')}: {names_of(synced.added)}.")
        else:
            for person in synced.added:
                outcome.say(f"Added {person}, with the bot {person.entry.name}.")
        outcome.notices += synced.changes
        if not outcome.notices:
            outcome.say("Nothing has changed.")
        outcome.notices += synced.notes
        if synced.left_out:
            left_out = names_of(synced.left_out, most=len(synced.left_out))
            outcome.say(f"Not on this list, and still in the class: {left_out}.", DropSomebody())
        outcome.notices += notes_on_personal_names([person.entry for person in synced.added], "student")
        outcome.notices += notes_on_claims(change.ledger, change.terms)
    return outcome


def rename(league: OpenLeague, who: Who, name: str) -> Outcome:
    """Give a bot a new public name."""
    name = submittable_name(name)
    with deciding(league, "rename") as (change, outcome):
        entry = find(change.ledger, who).entry
        if name == entry.name:
            outcome.say(f"The bot is named {name} already, so nothing has changed.")
        else:
            _require_free(change, name, entry)
            outcome.say(f"Renamed {entry.name} to {name}. It keeps its games, versions, history and tokens.")
            placing.rename(change, entry, name)
    return outcome


def form_team(league: OpenLeague, host: Who, guests: Sequence[Who]) -> Outcome:
    """Let the guests share the host's bot and its mark."""
    with deciding(league, "team") as (change, outcome):
        everybody = [find(change.ledger, who) for who in (host, *guests)]
        for found in everybody:
            found.require_in_the_class()
        first = everybody[0].members[0]
        for guest in dict.fromkeys(person for found in everybody[1:] for person in found.members):
            if guest.entry is not first.entry:
                outcome.say(_join(change, guest, first.entry))
        if not outcome.notices:
            outcome.say("Nothing has changed.")
        outcome.say(f"{first.entry.name} is the bot of {names_of(first.entry.members)}, who share its grade.")
        commented = [person for person in first.entry.members if person.comment and person.comment.is_shared]
        if commented:
            outcome.say(f"The whole team's feedback will have your comments for {names_of(commented)}.")
    return outcome


def leave_team(league: OpenLeague, leavers: Sequence[Who]) -> Outcome:
    """Take each of these out of their team. They keep their own work, and the team's from while they were in it."""
    with deciding(league, "team") as (change, outcome):
        people = [find(change.ledger, who).one_person() for who in leavers]
        affected = [mate for person in people for mate in person.entry.people]
        for person in people:
            team = person.entry
            if len(team.people) == 1:
                outcome.say(f"{person} has no team-mate, and keeps {team.name}.")
            else:
                outcome.say(f"{person} has left {team.name}.")
                placing.leave(change, person)
        for entry in dict.fromkeys(person.entry for person in affected):
            outcome.say(f"The bot of {entry.whose()} is {_with_its_version(change, entry)}.")
    return outcome


def drop(league: OpenLeague, who: Who) -> Outcome:
    """Take somebody out of the class and its grades."""
    with deciding(league, "drop") as (change, outcome):
        found = find(change.ledger, who)
        entry = found.entry
        leavers = found.members
        was_playing = change.work(entry).playing
        for person in leavers:
            change.add(Dropped(person=person.id))
        if not leavers:
            outcome.say(f"Nothing has changed: {names_of(found.people)} was already dropped.")
            return outcome
        outcome.say(
            f"Dropped {names_of(leavers)} from the class and its grades. Their token is refused.",
            BringBack(text_for(who, found)),
        )
        if entry.members:
            outcome.say(f"{entry.name} stays, as the bot of {names_of(entry.members)}.")
        elif was_playing:
            outcome.say(f"{entry.name} is withdrawn.")
    return outcome


def bring_back(league: OpenLeague, who: Who) -> Outcome:
    """Undo a drop. Their bot plays again, and their token works."""
    with deciding(league, "drop") as (change, outcome):
        found = find(change.ledger, who)
        returning = [person for person in found.people if person.is_dropped]
        for person in returning:
            change.add(Dropped(person=person.id, is_undone=True))
        if not returning:
            outcome.say(f"Nothing has changed: {names_of(found.people)} was not dropped.")
            return outcome
        outcome.say(f"Brought {names_of(returning)} back into the class.")
        playing = change.work(found.entry).playing
        if playing:
            outcome.say(f"Version {playing.number} of {found.entry.name} plays.")
    return outcome


def comment(league: OpenLeague, who: Who | None, text: str | None) -> Outcome:
    """Set the teacher's words in somebody's feedback, or with no `who` in everybody's. With no `text`, remove them."""
    text = printable(text.replace("\r\n", "\n")) if text else None
    with deciding(league, "comment") as (change, outcome):
        if who is None:
            change.add(Commented(person=None, text=text))
            whom = "the whole class"
        else:
            found = find(change.ledger, who)
            for reader in found.people:
                _replace_comments(change, reader, text)
            whom = names_of(dict.fromkeys([*found.people, *found.entry.members]) if text else found.people)
        outcome.say(
            f"The feedback of {whom} will have this comment." if text else f"There is now no comment for {whom}."
        )
        if any(person.feedback for person in change.ledger.everyone.values()):
            outcome.say("What is released stays as it was.", ReleaseFeedback())
    return outcome


def _replace_comments(change: Change, reader: Person, text: str | None) -> None:
    """One that was made before their work was known to be theirs is replaced too, unless it is a whole group's."""
    for alias in reader.aliases:
        if alias.comment and change.ledger.owners_of(alias.id) == [reader]:
            change.add(Commented(person=alias.id, text=None))
    change.add(Commented(person=reader.id, text=text))


def _require_free(change: Change, name: str, entry: Entry) -> None:
    ledger = change.ledger
    if name_key(name) == name_key(entry.name) or not is_taken(ledger, name):
        return
    holder = ledger.entry_named(name)
    if holder and holder.people:
        raise ArenaError(f"the name '{holder.name}' is taken: it is the bot of {holder.whose()}")
    raise ArenaError(f"the name '{name}' is taken: {why_nobodys(ledger, name)}")


def _join(change: Change, guest: Person, team: Entry) -> str:
    """Returns what happened, in words."""
    own_name = guest.entry.name
    own_version = change.work(guest.entry).playing
    had_mates = len(guest.entry.members) > 1
    team = placing.join(change, guest, team, as_guest=True)
    joined = f"{guest} has joined {team.name}."
    if own_version is None or had_mates:
        return joined
    playing = change.work(team).playing
    if playing and playing.digest == own_version.digest:
        return f"{joined} Their bot, {own_name}, plays for the team."
    return f"{joined} Their own bot, {own_name}, is withdrawn while they are in the team."


def _with_its_version(change: Change, entry: Entry) -> str:
    playing = change.work(entry).playing
    if playing:
        return f"{entry.name}, whose version {playing.number} plays"
    return f"{entry.name}, which has no version playing"
