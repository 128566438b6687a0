"""Arranges the open claims as the page shows them."""

from collections import defaultdict
from typing import NamedTuple

from arena.course.people.claims import Claim, open_claims
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person


class ClaimGroups(NamedTuple):
    clear: list[Claim]
    contested: dict[Person, list[Claim]]  # by the student. A claim that may be either of two stands under both.
    strangers: list[Claim]


def grouped_claims(ledger: Ledger) -> ClaimGroups:
    groups = ClaimGroups([], defaultdict(list), [])
    for claim in open_claims(ledger):
        if claim.doubt is None:
            groups.clear.append(claim)
        elif not claim.candidates:
            groups.strangers.append(claim)
        else:
            for student in claim.candidates:
                groups.contested[student].append(claim)
    return groups
