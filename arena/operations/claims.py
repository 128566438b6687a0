"""Decisions on the claims that came through the class's link, each with its undo."""

from collections.abc import Collection, Sequence

from arena.course.people.claims import Claim, match_claims, open_claims
from arena.course.people.finding import NobodyFits, Who, details_of, find, handle_of
from arena.course.people.matching import who_fits
from arena.course.people.senders import describe
from arena.course.remedies import AddClaimant, ConfirmClaim, RejectClaim, ReplaceTheLink, SeeTheClaims
from arena.errors import ArenaError, Remedy
from arena.events import Notice
from arena.intake.bots import name_key
from arena.league import OpenLeague
from arena.operations.outcome import Outcome, deciding
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.facts import Dropped, OnTheList
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person, names_of
from arena.text import listing, plural, timestamp, to_the_minute


def confirm(league: OpenLeague, whom: Sequence[Who], student: Who | None = None) -> Outcome:
    """Accept these claims, each as the student whose id or address it gave, or else all as `student`."""
    with deciding(league, "confirm") as (change, outcome):
        ledger = change.ledger
        chosen = None if student is None else _student_called(ledger, student)
        for claim in match_claims(ledger, _claims_called(ledger, whom, waiting_claims(ledger), "open")):
            owner = chosen or claim.student
            if owner is None:
                raise ArenaError(f"choose whom {_in_words(claim.person)} is. {claim.why_unclear()}", *_ways_on(claim))
            had_a_token = owner.holds_a_token
            outcome.say(f"Confirmed {_in_words(claim.person)} as {owner}.")
            _tie(change, claim.person, owner)
            outcome.say(_what_plays(change, owner))
            if had_a_token:
                outcome.say("The token that they had before works too.")
        placing.cover_personal_names(change)
    return outcome


def confirm_clear(league: OpenLeague, among: Collection[Who] | None = None) -> Outcome:
    """Accept each claim that fits one student and that nobody contests. `among` are those that the asker has seen."""
    with deciding(league, "confirm") as (change, outcome):
        confirmed = []
        for claim in open_claims(change.ledger):
            if claim.doubt is None and (among is None or claim.person.id in among):
                _tie(change, claim.person, claim.fits[0])
                confirmed.append(claim.fits[0])
        placing.cover_personal_names(change)
        if confirmed:
            outcome.say(f"Confirmed {plural(len(confirmed), 'claim')}: {names_of(confirmed)}.")
        else:
            outcome.say("No clear claim was waiting, so nothing has changed.")
        left = len(waiting_claims(change.ledger))
        if left:
            outcome.say(f"That leaves {plural(left, 'claim')} for you to look at.", SeeTheClaims())
    return outcome


def add_to_the_class(league: OpenLeague, whom: Sequence[Who]) -> Outcome:
    """Accept each of these claims as a new student, under the name and the id or address that it gave."""
    with deciding(league, "confirm") as (change, outcome):
        ledger = change.ledger
        for claimant in _claims_called(ledger, whom, waiting_claims(ledger), "open"):
            listed = {person: details_of(person) for person in ledger.people() if person.listed}
            holders = who_fits(handle_of(claimant), listed, loosely=False)
            if holders:
                raise ArenaError(
                    f"{_in_words(claimant)} can't be a new student, since it gave the id or address of "
                    f"{names_of(holders)}; put the newcomer on the class list, and confirm the claim as them"
                )
            student = placing.enrol(change, "student")
            describe(change, student, details_of(claimant))
            change.add(OnTheList(person=student.id))
            _tie(change, claimant, student)
            outcome.say(f"Added {student} to the class, with the bot {student.entry.name}.")
        placing.cover_personal_names(change)
    return outcome


def take_back_confirmation(league: OpenLeague, whom: Sequence[Who]) -> Outcome:
    """Part each claim from its student. It takes along its token, its draft and all that this token handed in."""
    with deciding(league, "confirm") as (change, outcome):
        ledger = change.ledger
        for claimant in _claims_called(ledger, whom, confirmed_claims(ledger), "confirmed"):
            student = change.person(claimant.id)
            placing.untie(change, claimant)
            outcome.say(
                f"Parted {_in_words(claimant)} from {student}. It waits again, with its own work.",
                RejectClaim(claimant.entry.name),
            )
            outcome.say(_what_plays(change, student))
    return outcome


def reject(league: OpenLeague, whom: Sequence[Who]) -> Outcome:
    """End these claims' tokens, and withdraw their bots. With no class list, they may be any who have joined."""
    with deciding(league, "reject") as (change, outcome):
        _reject(change, outcome, _claims_called(change.ledger, whom, waiting_claims(change.ledger), "open"))
    return outcome


def reject_many(league: OpenLeague, *, only_strangers: bool) -> Outcome:
    """Reject every open claim, or only those that fit no student by id, address or name."""
    with deciding(league, "reject") as (change, outcome):
        claimants = waiting_claims(change.ledger)
        if only_strangers:
            claimants = [claim.person for claim in open_claims(change.ledger) if not claim.candidates]
        _reject(change, outcome, claimants)
    return outcome


def take_back_rejection(league: OpenLeague, whom: Sequence[Who] | None) -> Outcome:
    """Let these rejected claims, or all, wait again. Their tokens work, and their bots play."""
    with deciding(league, "reject") as (change, outcome):
        claimants = rejected_claims(change.ledger)
        if whom is not None:
            claimants = _claims_called(change.ledger, whom, claimants, "rejected")
        for claimant in claimants:
            change.add(Dropped(person=claimant.id, is_undone=True))
        outcome.say(f"Brought back {names_of(claimants)}." if claimants else "No claim has been rejected.")
    return outcome


def describe_open_claims(league: OpenLeague) -> list[Notice]:
    """Tell of each claim that waits, with the steps that would settle it."""
    ledger = league.ledger()
    notices = []
    for claim in open_claims(ledger):
        bot = claim.person.entry.name
        when = to_the_minute(timestamp(claim.person.enrolled))
        versions = plural(len(league.work(claim.person.entry).versions), "version")
        standing = claim.why_unclear() or f"It is clear, and fits {claim.student}."
        sentence = f"{bot}: {claim.person} joined at {when} UTC, and has {versions}. {standing}"
        notices.append(Notice(sentence, (*_ways_on(claim), RejectClaim(bot)) if claim.doubt else ()))
    return notices


def confirmed_claims(ledger: Ledger) -> list[Person]:
    """List the claims that are tied to a student."""
    claimants = [person for person in ledger.everyone.values() if person.came_by_link and person.tie]
    return [person for person in claimants if not ledger.owners_of(person.id)[0].is_erased]


def rejected_claims(ledger: Ledger) -> list[Person]:
    """List the claims that were turned away, and can be brought back."""
    claimants = [person for person in ledger.everyone.values() if person.came_by_link and not person.tie]
    return [person for person in claimants if person.is_dropped and not person.is_erased]


def waiting_claims(ledger: Ledger) -> list[Person]:
    """List the open claims, or with no class list all who have joined."""
    return [person for person in ledger.people() if person.came_by_link and not person.is_dropped]


def _tie(change: Change, claimant: Person, student: Person) -> None:
    """What the claim typed is nobody's word but its own, so the student's details stay the list's."""
    placing.tie(change, claimant, [student], lends_accounts=False, is_firm=True)


def _reject(change: Change, outcome: Outcome, claimants: list[Person]) -> None:
    if not claimants:
        outcome.say("No such claim is waiting, so nothing has changed.")
        return
    with_work = [claimant for claimant in claimants if change.work(claimant.entry).playing]
    for claimant in claimants:
        change.add(Dropped(person=claimant.id))
    outcome.say(f"Rejected {plural(len(claimants), 'claim')}: {names_of(claimants)}. Their tokens are refused.")
    if with_work:
        outcome.say(f"The work of {names_of(with_work)} is kept, but no longer plays.")
    if change.ledger.link_code and len(claimants) > 1:
        outcome.say("Whoever has the link can join again.", ReplaceTheLink())


def _student_called(ledger: Ledger, who: Who) -> Person:
    found = find(ledger, who)
    found.require_in_the_class()
    student = found.one_person()
    if not student.listed:
        raise ArenaError(f"{student} is on no class list, so no claim can be confirmed as them")
    return student


def _claims_called(ledger: Ledger, whom: Sequence[Who], claimants: list[Person], kind: str) -> list[Person]:
    """Find one of these claims for each WHO."""
    by_number = {claimant.id: claimant for claimant in claimants}
    chosen = []
    for who in whom:
        if isinstance(who, int):
            if who not in by_number:
                raise ArenaError(f"this claim is no longer {kind}; somebody has just dealt with it")
            chosen.append(by_number[who])
            continue
        found = _meant_by(ledger, who, claimants)
        if not found:
            raise ArenaError(f"no {kind} claim fits '{who}'.", SeeTheClaims())
        if len(found) > 1:
            fits = listing([_in_words(claimant) for claimant in found], most=20)
            raise ArenaError(f"'{who}' fits several: {fits}; give the name of one's bot")
        chosen.append(found[0])
    return list(dict.fromkeys(chosen))


def _meant_by(ledger: Ledger, who: str, claimants: list[Person]) -> list[Person]:
    """Go by a claim's own bot, or else by the student whom it names, or else by what it typed."""
    by_bot = [claimant for claimant in claimants if name_key(_bot_of(claimant)) == name_key(who)]
    if by_bot:
        return by_bot
    try:
        students = set(find(ledger, who).people)
    except NobodyFits:
        students = set()
    by_student = []
    for claim in match_claims(ledger, claimants):
        named = ledger.owners_of(claim.person.id) if claim.person.tie else claim.candidates
        if students.intersection(named):
            by_student.append(claim.person)
    return by_student or who_fits(who, {claimant: details_of(claimant) for claimant in claimants})


def _bot_of(claimant: Person) -> str:
    """Once it is confirmed, its bot may have the student's name, so it goes by its first."""
    return claimant.entry.first_name if claimant.tie else claimant.entry.name


def _in_words(claimant: Person) -> str:
    return f"the claim of {claimant} with the bot {_bot_of(claimant)}"


def _ways_on(claim: Claim) -> list[Remedy]:
    bot = claim.person.entry.name
    remedies: list[Remedy] = [ConfirmClaim(bot, handle_of(student)) for student in claim.candidates]
    if not claim.fits:
        remedies += [ConfirmClaim(bot, None), AddClaimant(bot)]
    return remedies


def _what_plays(change: Change, student: Person) -> str:
    playing = change.work(student.entry).playing
    version = f"whose version {playing.number} plays" if playing else "which has no version playing"
    return f"The bot of {student.name} is {student.entry.name}, {version}."
