"""Tells whether a bot's name, which is public, says who somebody is."""

import itertools
import re
from collections import defaultdict
from functools import cached_property

from arena.register.ledger.facts import Described
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.spelling import id_key, letters, spellings, words

_ADDRESS = re.compile(r"[^\s@]@[\w-]+\.\w")
_SHORTEST_PART = 4  # A shorter name or id would be found inside too many words.


def is_an_address(name: str) -> bool:
    return bool(_ADDRESS.search(name))


class PersonalNames:
    """Every name, id, address and account that the ledger has, also those since corrected. It follows new facts."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._facts_read = 0
        # Each of these goes by bare `letters`.
        self._by_detail: dict[str, set[Person]] = defaultdict(set)  # a whole name, id or address
        self._by_account: dict[str, set[Person]] = defaultdict(set)
        self._by_word: dict[str, set[Person]] = defaultdict(set)  # of a name

    def called(self, name: str) -> set[Person]:
        """Find those whose whole name, id or address this is."""
        self._read_new_facts()
        found = [person for person in self._by_detail.get(letters(name), ()) if person.role != "claim"]
        return {owner for person in found if _is_known(person) for owner in self._ledger.owners_of(person.id)}

    def named_in(self, name: str) -> set[Person]:
        """Find the people and the senders of whom a name holds a detail, an account, or one word of their name."""
        self._read_new_facts()
        whole = letters(name)
        spans = ((start, end) for start in range(len(whole)) for end in range(start + _SHORTEST_PART, len(whole) + 1))
        parts = {whole, *(whole[start:end] for start, end in spans)}
        own_words = {*words(name), *map(letters, re.split(r"\W", name))}  # also of "Zelda's"
        found: set[Person] = set()
        for part in parts:
            found.update(self._by_detail.get(part, ()), self._by_account.get(part, ()))
        for word in own_words:
            found.update(self._by_word.get(word, ()))
        return found

    def says_who(self, name: str) -> bool:
        """Whether a name is an address, or gives away somebody whom a class list or a course site has named."""
        return is_an_address(name) or any(map(_is_known, self.named_in(name)))

    def may_say_who(self, name: str) -> bool:
        """As `says_who`, but it also minds people of whom nothing is known but the name of their file."""
        return is_an_address(name) or any(_is_known(person) or not person.tie for person in self.named_in(name))

    def _read_new_facts(self) -> None:
        for fact in self._ledger.facts[self._facts_read :]:
            if isinstance(fact, Described):
                self._add(self._ledger.everyone[fact.person], fact)
        self._facts_read = len(self._ledger.facts)

    def _add(self, person: Person, described: Described) -> None:
        address = described.email or ""
        details = [*spellings(described.name), *described.ids, *map(id_key, described.ids), address]
        sites_and_ids = (account.partition(" ") for account in described.accounts)
        accounts = [site_id for site, _, site_id in sites_and_ids if site != "file"]
        for detail in filter(None, map(letters, details)):
            self._by_detail[detail].add(person)
        for account in filter(None, map(letters, [*accounts, address.partition("@")[0]])):
            self._by_account[account].add(person)
        for word in words(described.name):
            if len(word) > 1:
                self._by_word[word].add(person)


class WithheldNames:
    """The names that bots have had, and that the public must no longer see."""

    def __init__(self, ledger: Ledger) -> None:
        self._personal = PersonalNames(ledger)
        self._played = [entry for entry in ledger.all_entries.values() if entry.key]

    @cached_property
    def former(self) -> set[str]:
        """Former names that say who somebody is. One that was hidden stays so when its person has been erased."""
        withheld = set()
        for entry in self._played:
            for old, new in itertools.pairwise(entry.namings):
                if new.origin == "cover" or self._personal.may_say_who(old.name):
                    withheld.add(old.name)
        return withheld

    @cached_property
    def left_behind(self) -> list[Entry]:
        """Entries that are named after somebody, and whose people have all been dropped or have joined a team."""
        return [entry for entry in self._played if not entry.members and self._personal.may_say_who(entry.name)]


def _is_known(person: Person) -> bool:
    """A sender's name may be a group's. With no course site behind it, it is a file's, and so may be a bot's."""
    if person.is_unconfirmed:  # Anybody with the link can type a bot's name as their own.
        return False
    if person.role != "sender":
        return True
    is_a_group = person.tie is not None and not person.tie.lends_accounts
    return bool(person.site_ids or person.email) and not is_a_group
