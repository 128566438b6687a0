"""What is kept beside the facts because it is large, and is read only when it is wanted. These shapes are stored."""

from msgspec import Struct

from arena.intake.check.fault_line import SourceLine
from arena.register.ledger.facts import Checked, HandIn
from arena.register.storage.files import KeptFile
from arena.register.storage.register import Register

REPORT_NOT_KEPT = "Its report is no longer kept."


class Contents(Struct, frozen=True):
    """A hand-in's files, as they came."""

    files: list[KeptFile] = []
    sent_as: str = ""  # their names in words, if they came through the site


class Report(Struct, frozen=True, omit_defaults=True):
    """What a check told the entrant."""

    message: str
    details: str = ""
    line: SourceLine | None = None  # the place and the cause of the fault for which the bot was refused

    def in_words(self) -> str:
        return f"{self.message}\n\n{self.details}".strip()


def attachment_of(fact_id: int) -> str:
    """Name the attachment of a fact."""
    return f"fact {fact_id}"


def contents_of(register: Register, hand_in: HandIn) -> Contents:
    return register.attachments.get(attachment_of(hand_in.id), Contents) or Contents()


def report_of(register: Register, check: Checked) -> Report:
    return register.attachments.get(attachment_of(check.id), Report) or Report(REPORT_NOT_KEPT)


class EarlierPage(Struct, frozen=True, tag="page"):
    """Feedback that release 1.2.0 kept as HTML. Each bot's name in it has given way to its entry's id."""

    pieces: list[str | int]
