"""Brings the register into line with a class list.

It drops nobody. A bot's name, a team or a deadline changes only when the list says something new of it, so an old list
never undoes a command.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from arena.course.people.details import Details, with_accounts
from arena.course.people.finding import details_of, gives_away, handle_of
from arena.course.people.matching import match_class_list
from arena.course.people.senders import describe, tie_senders_to_rows, tie_waiting_groups
from arena.course.people.worksheet_times import date_work, list_times
from arena.course.remedies import BringBack, RenameABot
from arena.events import Notice
from arena.intake.bots import name_key
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.facts import Extended, OnTheList, Ordered, Placed
from arena.register.ledger.people import Entry, Person
from arena.register.names import free_name, is_taken
from arena.register.spelling import id_key, is_blind, spellings
from arena.text import listing, plural

_NOT_LISTED = OnTheList(person=0)


@dataclass
class Synced:
    people: list[Person] = field(default_factory=list)  # one for each row
    added: list[Person] = field(default_factory=list)
    changes: list[Notice] = field(default_factory=list)  # to those who were known
    notes: list[Notice] = field(default_factory=list)
    left_out: list[Person] = field(default_factory=list)


def sync_class(change: Change, rows: list[Details], *, work_follows: bool = False) -> Synced:
    """Add and correct the people of a class list. The change must know which bots the tournament file lists.

    A worksheet's times go to the work that is in, unless `work_follows` in the same change.
    """
    synced = _Sync(change, rows).run()
    people = dict(zip(rows, synced.people, strict=True))
    synced.notes += list_times(change, people)
    if not work_follows:
        synced.changes += date_work(change, people, downloaded={})
    return synced


def notes_on_personal_names(entries: list[Entry], of: str) -> list[Notice]:
    """Name the bots whose public names give their people away, as a typed name or a file's may."""
    names = [entry.name for entry in entries if any(gives_away(entry.name, person) for person in entry.people)]
    names = list(dict.fromkeys(names))
    if not names:
        return []
    sentence = (
        f"The site will show {plural(len(names), 'bot')} under the {of}'s own name, id or address: "
        f"{listing(names, most=3)}."
    )
    return [Notice(sentence, (RenameABot(),))]


class _Sync:
    def __init__(self, change: Change, rows: list[Details]) -> None:
        self._change = change
        self._ledger = change.ledger
        self._rows = rows
        self._done = Synced()
        self._people: dict[Details, Person] = {}

    def run(self) -> Synced:
        known = self._recognise()
        for row in self._rows:
            self._people[row] = known.get(row) or placing.enrol(self._change, "student")
            self._correct(row, self._people[row])
        for person, bot in tie_senders_to_rows(self._change, self._people):
            self._say(f"The bot {bot} was handed in by {person.name}.")
        placed = [row for row in self._rows if self._people[row].stays]
        self._regroup(placed)
        self._rename(placed)
        newcomers = [row for row in self._rows if not self._people[row].stays]
        self._give_entries(newcomers)
        for row in self._rows:
            self._note_the_row(row, self._people[row])
        self._put_in_order()
        tie_waiting_groups(self._change)
        for entry in placing.cover_personal_names(self._change):
            if entry.people:
                self._say(f"The bot {entry.covered_name} is now named {entry.name}, so that the site names nobody.")

        done = self._done
        done.people = [self._people[row] for row in self._rows]
        done.added = [self._people[row] for row in newcomers]
        on_this_list = set(done.people)
        done.left_out = [person for person in self._class() if person not in on_this_list and not person.is_dropped]
        done.notes += self._notes(set(newcomers))
        return done

    def _class(self) -> list[Person]:
        return [person for person in self._ledger.people() if person.listed]

    def _say(self, sentence: str) -> None:
        self._done.changes.append(Notice(sentence))

    def _recognise(self) -> dict[Details, Person]:
        """Find the rows among those who have been on a list before."""
        bots_on_the_list = {name_key(row.bot) for row in self._rows if row.bot}
        known = {}
        for person in self._class():
            listed_bot = _listed(person).bot
            is_still_listed_so = listed_bot and name_key(listed_bot) in bots_on_the_list
            known[person] = replace(details_of(person), bot=listed_bot if is_still_listed_so else person.entry.name)
        return match_class_list(self._rows, known)

    def _correct(self, row: Details, person: Person) -> None:
        before = person.described
        if before is None:
            describe(self._change, person, row)
            return
        given = {id_key(given_id) for given_id in row.ids}
        # Releases up to 1.1.0 took Moodle's number, and Classroom's name or address, for an id.
        not_ids = (dict(row.site_ids).get("moodle"), row.name, row.email)
        other_ids = tuple(old for old in before.ids if id_key(old) not in given and old not in not_ids)
        if given and given.isdisjoint(map(id_key, before.ids)):  # The list corrects their id.
            other_ids = ()
        name = before.name if is_blind(row.name) and not is_blind(before.name) else row.name
        after = Details(
            name, row.ids + other_ids, row.email or before.email, with_accounts(before.accounts, row.accounts)
        )
        old = Details(before.name, before.ids, before.email)
        for what, was, is_now in (
            ("name", old.name, name),
            ("id", old.id, after.id),
            ("address", old.email, after.email),
        ):
            if is_now and is_now != was:
                self._say(f"The {what} of {person} is now {is_now}.")
        describe(self._change, person, after)

    def _regroup(self, rows: list[Details]) -> None:
        """Move those for whom the list gives another team than the last one did."""
        teams = {person: name_key(_listed(person).team or "") for person in self._class() if not person.is_dropped}
        moved = {
            person: name_key(row.team)
            for row in rows
            if row.team is not None
            and not (person := self._people[row]).is_dropped
            and name_key(row.team) != teams.get(person, "")
        }
        for entry in dict.fromkeys(person.entry for person in moved):
            self._split(entry, teams, moved)
        members = defaultdict(list)
        for person, team in sorted((teams | moved).items(), key=lambda pair: pair[0] in moved):
            if team:
                members[team].append(person)
        for first, *others in members.values():
            for person in others:
                if person in moved and person.entry is not first.entry:
                    team_entry = placing.join(self._change, person, first.entry, as_guest=bool(teams.get(person)))
                    self._say(f"{person} has joined the team of {team_entry.name}.")

    def _split(self, entry: Entry, teams: dict[Person, str], moved: dict[Person, str]) -> None:
        """The largest part of a team that splits keeps its entry."""
        parts = {person: moved.get(person, teams[person]) or person.id for person in entry.members if teams.get(person)}
        votes = Counter(parts[person] for person in sorted(parts, key=lambda person: person in moved))
        for person, part in parts.items():
            if person in moved and part != votes.most_common(1)[0][0] and len(person.entry.people) > 1:
                name = person.entry.name
                placing.leave(self._change, person)
                self._say(f"{person} has left the team of {name}.")

    def _rename(self, rows: list[Details]) -> None:
        wanted: dict[Entry, str] = {}
        for row in sorted(rows, key=lambda row: not row.bot):
            person = self._people[row]
            if row.bot and row.bot != _listed(person).bot:
                wanted.setdefault(person.entry, row.bot)
            elif row.team and row.team != _listed(person).team and person.entry.name_origin != "typed":
                wanted.setdefault(person.entry, row.team)
        wanted = {entry: name for entry, name in wanted.items() if name != entry.name}
        given_up = {name_key(entry.name) for entry in wanted}  # So two bots can swap their names.
        given_out: set[str] = set()

        def is_in_use(name: str) -> bool:
            return name_key(name) in given_out or (is_taken(self._ledger, name) and name_key(name) not in given_up)

        for entry, name in wanted.items():
            name = free_name(name, is_in_use)
            given_out.add(name_key(name))
            if name != entry.name:
                self._say(f"The bot {entry.name} is now named {name}.")
                placing.rename(self._change, entry, name)

    def _give_entries(self, newcomers: list[Details]) -> None:
        listed_teams = {person: _listed(person).team for person in self._class()}
        listed_teams |= {self._people[row]: row.team for row in self._rows if row.team is not None}
        entries = {
            name_key(team): person.entry
            for person, team in reversed(listed_teams.items())
            if team and person.stays and not person.is_dropped
        }
        for row in sorted(newcomers, key=lambda row: not row.bot):  # A name that was chosen has the first pick.
            person = self._people[row]
            team = name_key(row.team or "")
            if team in entries:
                self._change.add(Placed(person=person.id, entry=entries[team].id))
                continue
            entry = placing.give_an_entry(self._change, person, _wanted_name(row))
            if team:
                entries[team] = entry

    def _note_the_row(self, row: Details, person: Person) -> None:
        before = _listed(person)
        team = before.team if row.team is None or person.is_dropped else row.team or None
        deadline = before.deadline if row.deadline is None else row.deadline or None
        bot = row.bot or before.bot
        if deadline != before.deadline:
            self._change.add(Extended(person=person.id, deadline=deadline))
            self._say(f"The deadline of {person} is now {deadline or 'that of the league'}.")
        if not person.listed or (bot, team, deadline) != (before.bot, before.team, before.deadline):
            self._change.add(OnTheList(person=person.id, bot=bot, team=team, deadline=deadline))

    def _put_in_order(self) -> None:
        """A whole list sets the order of the class. Otherwise newcomers go last."""
        listed = [self._people[row].id for row in self._rows]
        left_out = {person.id for person in self._class() if not person.is_dropped}.difference(listed)
        earlier = self._ledger.class_order
        order = tuple(dict.fromkeys([*earlier, *listed] if left_out else [*listed, *earlier]))
        if order != earlier:
            self._change.add(Ordered(people=order))

    def _notes(self, newcomers: set[Details]) -> Iterator[Notice]:
        left_out_by_name = {spelling: person for person in self._done.left_out for spelling in spellings(person.name)}
        for row, person in self._people.items():
            entry = person.entry
            wanted = _wanted_name(row)
            if person.is_dropped:
                yield Notice(
                    f"{person} is on the list, but was dropped, and stays out.", (BringBack(handle_of(person)),)
                )
            elif wanted and (row.bot or row in newcomers) and len(entry.people) == 1 and entry.name != wanted:
                yield Notice(f"The bot of {row.name} (line {row.line}) is named '{entry.name}', and not '{wanted}'.")
            namesakes = {left_out_by_name[spelling] for spelling in spellings(row.name) & left_out_by_name.keys()}
            for namesake in namesakes if row in newcomers else ():
                yield Notice(
                    f"{person} was taken for another person than {namesake}. If they are one, erase the newcomer, "
                    f"and give the list again with the bot's name {namesake.entry.name} in their row."
                )


def _listed(person: Person) -> OnTheList:
    return person.listed or _NOT_LISTED


def _wanted_name(row: Details) -> str | None:
    return row.bot or row.team or None
