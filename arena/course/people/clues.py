"""Looks up who shares each of somebody's details. `matching` decides what follows from that."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from arena.course.people.details import Details
from arena.intake.bots import name_key
from arena.register.spelling import (
    accented_words,
    first_name_first,
    id_key,
    letters,
    may_be_one_person,
    rotations,
    spellings,
)

Keys = Callable[[Details], Iterable[str]]
Found = set[int]  # places in `Directory.people`


class Directory:
    """Known people, with an index for each kind of key. An index is built when it is first needed."""

    def __init__(self, people: Iterable[Details]) -> None:
        self.people: Sequence[Details] = list(people)
        self._indexes: dict[Keys, dict[str, Found]] = {}

    def having(self, keys_of: Keys, wanted: Iterable[str]) -> Found:
        """Find those for whom `keys_of` gives any of the wanted keys."""
        found: Found = set()
        for key in filter(None, wanted):
            found.update(self._index(keys_of).get(key, ()))
        return found

    def _index(self, keys_of: Keys) -> dict[str, Found]:
        if keys_of not in self._indexes:
            index = defaultdict(set)
            for place, person in enumerate(self.people):
                for key in keys_of(person):
                    index[key].add(place)
            self._indexes[keys_of] = index
        return self._indexes[keys_of]


class Clues:
    """Each property is the set of known people who have one thing in common with a row, a sender or a typed text."""

    def __init__(self, details: Details, directory: Directory, site: str | None = None, clone: str = "") -> None:
        """`site` is a sender's, and is empty if no site named it. `clone` is the account in which its name may end."""
        self.details = details
        self.site = site
        self._clone = clone
        self._directory = directory

    @functools.cached_property
    def id(self) -> Found:
        """The same id, username or account."""
        # Moodle numbers its groups as it does its participants.
        participants = {
            place
            for place in self.moodle_number
            if may_be_one_person(self.details.name, self._directory.people[place].name)
        }
        return self._sharing(_ids) | participants

    @functools.cached_property
    def moodle_number(self) -> Found:
        """The same number at Moodle, whatever their name."""
        return self._sharing(_moodle_numbers)

    @functools.cached_property
    def address(self) -> Found:
        return self._sharing(_addresses)

    @functools.cached_property
    def foreign_id(self) -> Found:
        """The same id or login, though in another system, where it may be somebody else's."""
        return self._directory.having(_bare_ids_and_logins, _bare_ids(self.details)) | self.login

    @functools.cached_property
    def login(self) -> Found:
        """Their address or username starts with this username, or the other way round."""
        return self._directory.having(_logins, map(_before_the_at, self.details.usernames))

    @property
    def cloned_account(self) -> Found:
        """The clone's name ends in their GitHub account, or in their username if they have no such account."""
        return self._directory.having(_github_accounts, [self._clone.casefold()])

    @property
    def named_by_id(self) -> Found:
        """This id or address is all the name that they have, as when their file was named by it."""
        identifiers = [*self.details.ids, *self.details.usernames, self.details.email]
        return self._directory.having(_name_as_id, map(id_key, filter(None, identifiers)))

    @functools.cached_property
    def name(self) -> Found:
        """The same name, whatever its accents and the order of its words."""
        found = self._sharing(_loose_names)
        if self.site == "brightspace" or (self.site == "moodle" and "-" in self.details.name):
            found |= self._directory.having(_prefixed_names, _loose_names(self.details))
        return found

    @functools.cached_property
    def exact_name(self) -> Found:
        """The same words, with the same accents and in the same order. Canvas's order is last name first."""
        if self.site == "canvas":
            return self._directory.having(_canvas_names, ["".join(accented_words(self.details.name))])
        return self._sharing(_exact_names)

    @property
    def literal_name(self) -> Found:
        """The same name, down to its punctuation."""
        return self._sharing(_literal_names)

    @functools.cached_property
    def bot(self) -> Found:
        return self._sharing(_bots)

    @property
    def named_after_login(self) -> Found:
        """The name is their address or their login."""
        return self._directory.having(_login_letters, [letters(self.details.name)])

    @property
    def named_after_bot(self) -> Found:
        """The name is their bot's."""
        return self._directory.having(_bot_letters, [letters(self.details.name)])

    @property
    def named_after_team(self) -> Found:
        """The name is their team's."""
        return self._directory.having(_team_letters, [letters(self.details.name)])

    @property
    def typed_id(self) -> Found:
        """The name is their id, their address, or their account with or without its site."""
        return self._directory.having(_typed_ids, [id_key(self.details.name)] if self.details.name else [])

    def without_another(self, found: Found, *kinds: str) -> Found:
        """Leave out those whose detail of one of these kinds differs: "id", "address", "username", or a site."""
        own_kinds = _kinds(self.details).intersection(kinds)
        kept = set()
        for place in found:
            shared_kinds = own_kinds & _kinds(self._directory.people[place])
            if all(place in (self.address if kind == "address" else self.id) for kind in shared_kinds):
                kept.add(place)
        return kept

    def without_any(self, found: Found, *kinds: str) -> Found:
        """Leave out those who have a detail of one of these kinds."""
        return {place for place in found if _kinds(self._directory.people[place]).isdisjoint(kinds)}

    def _sharing(self, keys_of: Keys) -> Found:
        return self._directory.having(keys_of, keys_of(self.details))


def _kinds(person: Details) -> set[str]:
    details = {"id": person.ids, "address": person.email, "username": person.usernames}
    return {kind for kind, value in details.items() if value} | {site for site, _ in person.site_ids}


def _ids(person: Details) -> list[str]:
    # Many schools use one for the other, so ids and usernames are compared with each other.
    keys = [id_key(identifier) for identifier in (*person.ids, *person.usernames)]
    # Moodle's and Brightspace's numbers may be a group's.
    return keys + [f"{site} {id_key(site_id)}" for site, site_id in person.site_ids if site in ("canvas", "github")]


def _moodle_numbers(person: Details) -> list[str]:
    return [id_key(site_id) for site, site_id in person.site_ids if site == "moodle"]


def _github_accounts(person: Details) -> list[str]:
    accounts = [site_id for site, site_id in person.site_ids if site == "github"]
    return [account.casefold() for account in accounts or person.usernames]


def _addresses(person: Details) -> list[str]:
    others = [identifier for identifier in (*person.ids, *person.usernames) if "@" in identifier]
    return [address.casefold() for address in (person.email, *others) if address]


def _bare_ids(person: Details) -> list[str]:
    return [*map(id_key, person.ids), *(id_key(site_id) for _, site_id in person.site_ids)]


def _logins(person: Details) -> list[str]:
    return [_before_the_at(login) for login in (*person.usernames, person.email) if login]


def _before_the_at(login: str) -> str:
    return login.partition("@")[0].casefold()


def _bare_ids_and_logins(person: Details) -> list[str]:
    return _bare_ids(person) + _logins(person)


def _typed_ids(person: Details) -> list[str]:
    accounts = [id_key(f"{site} {site_id}") for site, site_id in person.site_ids]
    return [*_bare_ids(person), *map(id_key, _addresses(person)), *accounts]


def _name_as_id(person: Details) -> list[str]:
    return [id_key(person.name)] if person.name else []


def _loose_names(person: Details) -> frozenset[str]:
    return spellings(person.name)


def _prefixed_names(person: Details) -> list[str]:
    """Spell the name after a login, an id or a group, as Brightspace and older Moodles may."""
    prefixes = filter(None, {*_logins(person), *_addresses(person), *person.ids, person.team})
    return [spelling for prefix in prefixes for spelling in spellings(f"{prefix} {person.name}")]


def _exact_names(person: Details) -> list[str]:
    return [" ".join(accented_words(person.name))]


def _canvas_names(person: Details) -> list[str]:
    parts = accented_words(person.name)
    return rotations(parts)[1:] or parts  # Any word but the first may start the last name.


def _literal_names(person: Details) -> list[str]:
    return [name_key(first_name_first(person.name))]


def _bots(person: Details) -> list[str]:
    return [name_key(person.bot or "")]


def _login_letters(person: Details) -> list[str]:
    return [letters(login) for login in (*_logins(person), *_addresses(person))]


def _bot_letters(person: Details) -> list[str]:
    return [letters(person.bot or "")]


def _team_letters(person: Details) -> list[str]:
    return [letters(person.team or "")]
