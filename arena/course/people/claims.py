"""Works out which students each open claim may be, and what keeps it from being clear."""

from collections import Counter
from typing import Literal, NamedTuple

from arena.course.people.clues import Clues, Directory
from arena.course.people.details import Details
from arena.course.people.finding import details_of, handle_of
from arena.course.remedies import ConfirmClaim, ConfirmClearClaims, RejectClaim, SeeTheClaims
from arena.events import Notice
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person, names_of
from arena.register.ledger.work import Terms
from arena.register.spelling import may_be_one_person
from arena.text import plural

Doubt = Literal["nobody", "several", "other_name", "rival", "has_token", "was_parted"]


class Claim(NamedTuple):
    person: Person  # as they described themselves
    fits: list[Person]  # the students who have the id or the address that was typed
    namesakes: list[Person]  # those who have the name, where the id doesn't settle it
    doubt: Doubt | None = None  # None if the claim is clear

    @property
    def student(self) -> Person | None:
        """The one student whose id or address it gave."""
        return self.fits[0] if len(self.fits) == 1 else None

    @property
    def candidates(self) -> list[Person]:
        return list(dict.fromkeys([*self.fits, *self.namesakes]))

    def why_unclear(self) -> str:
        """Say in a sentence why somebody has to look at it. Of a clear claim, say nothing."""
        students = names_of(self.fits)
        namesakes = names_of(self.namesakes)
        match self.doubt:
            case "nobody" if self.namesakes:
                return f"Nobody in the class has this id or address, but the name is that of {namesakes}."
            case "nobody":
                return "Nobody in the class has this id or address."
            case "several":
                return f"The id or address fits several: {students}."
            case "other_name" if self.namesakes:
                return f"The id or address is that of {students}, but the name is that of {namesakes}."
            case "other_name":
                return f"The id or address is that of {students}, whose name is another."
            case "rival":
                return f"Another claim also names {students}."
            case "has_token":
                return f"{students} has a token already."
            case "was_parted":
                return "It was confirmed once, and that was undone."
        return ""


def open_claims(ledger: Ledger) -> list[Claim]:
    """List the claims that wait, the oldest first."""
    claims = match_claims(ledger, [person for person in ledger.people() if person.is_open_claim])
    claims_on = Counter(student for claim in claims for student in claim.candidates)
    return [claim._replace(doubt=claim.doubt or _contest(claim, claims_on)) for claim in claims]


def match_claims(ledger: Ledger, claimants: list[Person]) -> list[Claim]:
    """Match each claim by itself, without regard to the others."""
    if not claimants:
        return []
    students = students_of(ledger)
    directory = Directory(map(details_of, students))
    return [_match(claimant, students, directory) for claimant in claimants]


def students_of(ledger: Ledger) -> list[Person]:
    """List those whom a claim may name."""
    return [person for person in ledger.people() if person.listed and not person.is_dropped]


def unconfirmed_claims_of(ledger: Ledger, student: Person) -> list[Person]:
    """Find the claims, open or rejected, that give this student's id or address, and nobody else's name."""
    claimants = [person for person in ledger.everyone.values() if person.is_unconfirmed and not person.is_erased]
    everybody = [person for person in ledger.people() if person.listed]  # also those who were dropped
    directory = Directory(map(details_of, everybody))
    claims = [_match(claimant, everybody, directory) for claimant in claimants]
    return [claim.person for claim in claims if claim.student is student and not claim.namesakes]


def questions_from_claims(ledger: Ledger, terms: Terms) -> dict[Entry, list[Notice]]:
    """Give the questions for each entry whose mark would change if a claim's work turned out to be its own.

    A student may read these, so they quote nothing that the claim typed.
    """
    questions: dict[Entry, list[Notice]] = {}
    claims = [claim for claim in open_claims(ledger) if has_work(ledger, terms, claim.person)]
    if any(not claim.candidates for claim in claims):  # Its author may have mistyped both their name and their id.
        question = Notice("Work came from a claim that fits nobody, and may be theirs.", (SeeTheClaims(),))
        for student in students_of(ledger):
            if not ledger.work(student.entry, terms).versions:
                questions[student.entry] = [question]
    for claim in claims:
        bot = claim.person.entry.name
        for student in claim.candidates:
            sentence = f"The bot {bot} came from an unconfirmed claim, and may be the work of {student}."
            question = Notice(sentence, (ConfirmClaim(bot, handle_of(student)), RejectClaim(bot)))
            questions.setdefault(student.entry, []).append(question)
    return questions


def notes_on_claims(ledger: Ledger, terms: Terms) -> list[Notice]:
    """Say how many claims wait, and how many have work that fits nobody."""
    claims = open_claims(ledger)
    clear = sum(claim.doubt is None for claim in claims)
    strays = sum(not claim.candidates and has_work(ledger, terms, claim.person) for claim in claims)
    notes = []
    if clear:
        notes.append(Notice(f"{plural(clear, 'clear claim')} can be confirmed.", (ConfirmClearClaims(),)))
    if len(claims) > clear:
        sentence = f"{plural(len(claims) - clear, 'claim')} can't be confirmed without a look."
        if strays:
            sentence += f" The work of {strays} of them fits no student, and counts for nobody's mark."
        notes.append(Notice(sentence, (SeeTheClaims(),)))
    return notes


def has_work(ledger: Ledger, terms: Terms, claimant: Person) -> bool:
    """Say whether a claim has handed in anything that passed, or still may."""
    return any(attempt.state != "refused" for attempt in ledger.work(claimant.entry, terms).attempts)


def _match(claimant: Person, students: list[Person], directory: Directory) -> Claim:
    by_id = Clues(Details(handle_of(claimant)), directory).typed_id
    by_name = Clues(Details(claimant.name), directory).name
    if by_id & by_name:
        by_id = by_id & by_name
        by_name = set()
    fits = [students[place] for place in sorted(by_id)]
    namesakes = [students[place] for place in sorted(by_name)]
    doubt: Doubt | None = None
    if not fits:
        doubt = "nobody"
    elif len(fits) > 1:
        doubt = "several"
    elif namesakes or not may_be_one_person(claimant.name, fits[0].name):
        doubt = "other_name"
    return Claim(claimant, fits, namesakes, doubt)


def _contest(claim: Claim, claims_on: Counter[Person]) -> Doubt | None:
    """Whoever has a token needs no claim, so one in their name may be an impostor's."""
    student = claim.fits[0]
    if claims_on[student] > 1:
        return "rival"
    if student.holds_a_token:
        return "has_token"
    return "was_parted" if claim.person.was_parted else None
