"""An entrant's own versions, draft and feedback."""

from datetime import datetime
from typing import NamedTuple

from arena.course.marks.feedback import Feedback, GameSet, StoredFeedback, name_of
from arena.league import OpenLeague
from arena.operations.entrant.access import Malformed, NotThere, asker, claim_asking
from arena.program import Program
from arena.register import drafts
from arena.register.attachments import attachment_of
from arena.register.change import now
from arena.register.drafts import Draft, EarlierDraft, Reason
from arena.register.ledger.facts import VersionNamed
from arena.register.ledger.people import Person
from arena.register.ledger.work import Version, Work
from arena.store.games import PlayedGame, games_in
from arena.text import printable

LONGEST_NAME = 60
_MOST_NAMINGS = 1000  # for each person, since each is kept for good


class Released(NamedTuple):
    time: datetime
    feedback: StoredFeedback

    @property
    def game_sets(self) -> list[GameSet]:
        return self.feedback.game_sets if isinstance(self.feedback, Feedback) else []


class GamesBehind(NamedTuple):
    """One page of the games behind a figure of somebody's feedback."""

    rival: str
    total: int
    games: list[PlayedGame]
    pages: int


def own_work(league: OpenLeague, person_id: int) -> Work:
    return league.work(asker(league.ledger(), person_id).entry)


def own_program(league: OpenLeague, person_id: int, number: int) -> Program:
    program = league.program_of(_version(own_work(league, person_id), number))
    if program is None:
        raise NotThere(f"The files of version {number} are no longer kept.")
    return program


def name_version(league: OpenLeague, person_id: int, number: int, name: str) -> None:
    """Give a version a name that only its team sees. An empty one removes it."""
    name = printable(" ".join(name.split()))
    if len(name) > LONGEST_NAME:
        raise Malformed(f"A version's name can have at most {LONGEST_NAME} characters.")
    with league.recording("name") as change:
        person = asker(change.ledger, person_id)
        work = change.work(person.entry)
        version = _version(work, number)
        if len(person.version_names) >= _MOST_NAMINGS:
            raise Malformed(f"You have named versions {_MOST_NAMINGS:,} times, which is all that the league keeps.")
        if name != version_names(work).get(number, ""):
            change.add(VersionNamed(person=person.id, digest=version.digest, name=name))


def version_names(work: Work) -> dict[int, str]:
    """Give the names that a team has given its versions, by their numbers."""
    namings = [naming for person in work.entry.people for alias in person.selves for naming in alias.version_names]
    latest = {naming.digest: naming.name for naming in sorted(namings, key=lambda naming: naming.id)}
    return {version.number: latest[version.digest] for version in work.versions if latest.get(version.digest)}


def own_draft(league: OpenLeague, person_id: int) -> Draft | None:
    ledger = league.ledger()
    return drafts.draft_of(league.register, asker(ledger, person_id), claim_asking(ledger, person_id))


def save_draft(league: OpenLeague, person_id: int, draft: Draft) -> Draft:
    """Save a draft, and return the one that is now current. In a conflict, that is the other tab's."""
    with league.register.transaction():
        ledger = league.ledger()
        return drafts.save(league.register, asker(ledger, person_id), draft, now(), claim_asking(ledger, person_id))


def set_draft_aside(league: OpenLeague, person_id: int, draft: Draft, reason: Reason) -> None:
    """Keep a draft that is about to be replaced, so that it can be had back."""
    with league.register.transaction():
        ledger = league.ledger()
        person = asker(ledger, person_id)
        author = claim_asking(ledger, person_id) or person
        drafts.set_aside(league.register, author.id, draft, reason, now())


def earlier_drafts(league: OpenLeague, person_id: int) -> list[EarlierDraft]:
    ledger = league.ledger()
    return drafts.earlier_drafts(league.register, asker(ledger, person_id), claim_asking(ledger, person_id))


def earlier_draft(league: OpenLeague, person_id: int, draft_id: str) -> Draft:
    for earlier in earlier_drafts(league, person_id):
        if earlier.id == draft_id:
            return earlier.draft
    raise NotThere("That earlier draft is no longer in the list.")


def browser_keys(league: OpenLeague, person_id: int) -> list[str]:
    """Give the keys under which their browsers keep typing that has not been saved yet."""
    ledger = league.ledger()
    return drafts.browser_keys(league.register, asker(ledger, person_id), claim_asking(ledger, person_id))


def released_feedback(league: OpenLeague, person_id: int) -> Released:
    released = released_to(league, asker(league.ledger(), person_id))
    if released is None:
        raise NotThere("No feedback has been released to you.")
    return released


def released_to(league: OpenLeague, person: Person) -> Released | None:
    """Give the feedback that somebody can read on the site, if there is any."""
    release = person.released
    feedback = league.register.attachments.get(attachment_of(release.id), StoredFeedback) if release else None
    return Released(release.time, feedback) if release and feedback else None


def games_behind(league: OpenLeague, person_id: int, game_set: int, page: int) -> GamesBehind:
    """Give one block of the games behind a figure of their released feedback. Both are counted from 1."""
    return games_of_a_set(league, released_feedback(league, person_id).game_sets, game_set, page)


def games_of_a_set(league: OpenLeague, game_sets: list[GameSet], game_set: int, page: int) -> GamesBehind:
    """Give one block of one of the sets of games that any feedback has."""
    if not 1 <= game_set <= len(game_sets) or not 1 <= page <= len(game_sets[game_set - 1].blocks):
        raise NotThere("Your feedback has no such games. It may have been released anew, so open it again.")
    found = game_sets[game_set - 1]
    with league.results() as (store, _):
        blocks = [store.block_at(row) for row in found.blocks]
        games = list(games_in(store, [blocks[page - 1]]))
    total = sum(stored.block.games for stored in blocks)
    return GamesBehind(name_of(found.rival, league.ledger()), total, games, len(blocks))


def _version(work: Work, number: int) -> Version:
    version = work.version_numbered(number)
    if version is None:
        raise NotThere(f"Your bot has no version {number}.")
    return version
