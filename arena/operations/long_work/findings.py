"""What is kept of an audit for staff to read, and the sources of a pair that it found. These shapes are stored."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from arena.audit import words
from arena.audit.audit import Audit, Collusion
from arena.audit.same_source import Lines
from arena.audit.source_words import is_source
from arena.events import Notice
from arena.intake.bots import name_key
from arena.jobs.accounts import Account
from arena.jobs.tasks import AuditLeague
from arena.league import OpenLeague
from arena.operations.long_work import ordering
from arena.program import File
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.text import printable

_MOST_BYTES_SHOWN = 200_000  # of one bot's source, which is as much as an audit reads


class Audited(Struct, frozen=True):
    """A bot, as it was when it was audited."""

    name: str
    key: str
    hash: str


class Remark(Struct, frozen=True):
    sentence: str
    example: tuple[str, int] | None = None  # a game's id, and a round of it from 1


class Finding(Struct, frozen=True):
    bots: list[Audited]
    remarks: list[Remark]
    shared_lines: list[Lines] = []  # of each bot, if they may be copies


class Findings(Struct, frozen=True):
    bots: int
    copies: list[Finding]
    followers: list[Finding]
    not_compared: list[Audited]
    games_read: int | None  # None at two seats, where nobody can collude
    collusion: list[Finding]


class ShownFile(NamedTuple):
    path: str
    lines: list[str] | None  # None if it is no source, or there is no room for it
    shared: frozenset[int]  # the lines' numbers, from 1


def start_audit(league: OpenLeague, starter: File | None) -> list[Notice]:
    """Queue an audit. What is in a `starter` that the class was given is no evidence."""
    with league.results():  # A league that has no games yet is refused at once.
        return ordering.start(league, AuditLeague(), [starter] if starter else [])


def findings_of(audit: Audit) -> Findings:
    bots = {bot.name: Audited(bot.name, bot.key, bot.hash) for bot in audit.versions}
    found = audit.originality
    copies = [
        Finding(
            bots=[bots[name] for name in copy.bots],
            remarks=[Remark(printable(sentence)) for sentence in words.copy_in_words(copy)],
            shared_lines=list(copy.shared_lines),
        )
        for copy in found.copies
    ]
    followers = [Finding([bots[one.bot]], [Remark(words.follower_in_words(one))]) for one in found.followers]
    collusion = [Finding([bots[name] for name in pair.bots], _remarks_on(pair)) for pair in audit.collusion]
    not_compared = [bots[name] for name in found.too_few_answers]
    return Findings(audit.bots, copies, followers, not_compared, audit.games_read, collusion)


def findings_in(account: Account) -> Findings:
    return msgspec.json.decode(account.result, type=Findings)


def authors_by_key(ledger: Ledger) -> dict[str, list[Person]]:
    """Give the people behind each bot that has played, by the `name_key` of its key."""
    authors = {}
    for entry in ledger.all_entries.values():
        # Its people may all have moved on since, as a sender does when its work is credited.
        people = entry.people or [owner for stay in entry.stays for owner in ledger.owners_of(stay.person.id)]
        authors[name_key(entry.key or entry.name)] = [one for one in dict.fromkeys(people) if not one.is_erased]
    return authors


def sources_of(league: OpenLeague, pair: Finding) -> list[list[ShownFile]]:
    """Read each bot's files in the version that was audited, those with shared lines first."""
    with league.results() as (store, _):
        programs = [store.program(bot.hash) for bot in pair.bots]
    return [_as_shown(program.files, shared) for program, shared in zip(programs, pair.shared_lines, strict=True)]


def _as_shown(files: tuple[File, ...], shared: Lines) -> list[ShownFile]:
    shown = []
    room = _MOST_BYTES_SHOWN
    for file in sorted(files, key=lambda file: (file.path not in shared, len(file.data))):
        lines = None
        if is_source(file) and room > 0:
            text = file.data[:room].decode(errors="replace").removeprefix("\ufeff")
            # The audit's lexer ends a line at each of these three, and at nothing else.
            lines = printable(text.replace("\r\n", "\n").replace("\r", "\n")).removesuffix("\n").split("\n")
            room -= len(file.data)
        shown.append(ShownFile(file.path, lines, frozenset(shared.get(file.path, ()))))
    return shown


def _remarks_on(collusion: Collusion) -> list[Remark]:
    remarks = []
    for evidence in collusion.evidence:
        examples = [(game, int(round_number) + 1) for game, round_number in evidence.examples]
        remarks.append(Remark(words.evidence_in_words(evidence), examples[0] if examples else None))
    return remarks + [Remark(sentence) for sentence in words.cost_in_words(collusion)]
