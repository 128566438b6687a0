"""The steps that settle something about a class. Each `who` is what finds the person or the entry again."""

from dataclasses import dataclass

from arena.config.paths import LeaguePaths
from arena.errors import Remedy


@dataclass(frozen=True)
class SeeTheClass(Remedy):
    """List who is in the league."""


@dataclass(frozen=True)
class AddAnEntrant(Remedy):
    """Go ahead with a name that is nobody's in the class."""


@dataclass(frozen=True)
class ReplaceTokens(Remedy):
    """Give a new token to somebody who has one."""


@dataclass(frozen=True)
class RenameABot(Remedy):
    """Give a bot another public name."""


@dataclass(frozen=True)
class DropSomebody(Remedy):
    """Take somebody out of the class."""


@dataclass(frozen=True)
class BringBack(Remedy):
    """Undo a drop."""

    who: str


@dataclass(frozen=True)
class JoinTeam(Remedy):
    """Let the guest share the host's bot."""

    host: str
    guest: str | None = None  # None if only the organiser knows who


@dataclass(frozen=True)
class Excuse(Remedy):
    """Count their work as on time."""

    who: str


@dataclass(frozen=True)
class UseVersion(Remedy):
    """Let this version play."""

    who: str
    number: int


@dataclass(frozen=True)
class GiveTheTime(Remedy):
    """Hand a version in again, with the time at which it really came."""

    who: str
    number: int


@dataclass(frozen=True)
class GiveOwnMark(Remedy):
    """Give somebody a mark of the teacher's own."""

    who: str
    points: float | None  # on the league's scale. None if only the teacher knows how many.


@dataclass(frozen=True)
class SubmitOneBot(Remedy):
    """Enter what was taken for a download as one bot."""


@dataclass(frozen=True)
class SubmitAs(Remedy):
    """Enter the bot under this name."""

    name: str


@dataclass(frozen=True)
class SubmitLate(Remedy):
    """Enter the bot after the deadline."""


@dataclass(frozen=True)
class ImportLate(Remedy):
    """Import the download after the deadline."""


@dataclass(frozen=True)
class FinishTheImport(Remedy):
    """Import again what was cut short."""


@dataclass(frozen=True)
class CreditTheWork(Remedy):
    """Say whose an imported submission is, or else drop it."""

    bot: str
    submission: str
    student: str


@dataclass(frozen=True)
class CheckWork(Remedy):
    """Check the hand-ins that wait."""


@dataclass(frozen=True)
class UpdateStandings(Remedy):
    """Play what is unplayed."""


@dataclass(frozen=True)
class Withdraw(Remedy):
    """Take this bot out of the league."""

    who: str


@dataclass(frozen=True)
class GradeTheLeague(Remedy):
    """Grade the league as it is now, and not a final."""


@dataclass(frozen=True)
class SetTheMarks(Remedy):
    """Say what each result is worth."""


@dataclass(frozen=True)
class ReleaseFeedback(Remedy):
    """Let students read their feedback as it is now."""


@dataclass(frozen=True)
class TakeBackFeedback(Remedy):
    """Take the released feedback off the site."""


@dataclass(frozen=True)
class WriteFeedback(Remedy):
    """Write the feedback to files."""


@dataclass(frozen=True)
class HideTheReviewsCode(Remedy):
    """Serve entrants their reviews without code."""


@dataclass(frozen=True)
class Invite(Remedy):
    """Give somebody a token."""


@dataclass(frozen=True)
class ConfirmErasure(Remedy):
    """Go ahead with erasing."""


@dataclass(frozen=True)
class EraseThereToo(Remedy):
    """Erase somebody from another league."""

    paths: LeaguePaths
    who: str


@dataclass(frozen=True)
class SeeTheLog(Remedy):
    """Read what has been handed in and decided for somebody."""

    who: str


@dataclass(frozen=True)
class ConfirmClaim(Remedy):
    """Accept the claim that has this bot as this student."""

    bot: str
    student: str | None  # None if only the teacher knows who


@dataclass(frozen=True)
class AddClaimant(Remedy):
    """Accept the claim that has this bot as a new student."""

    bot: str


@dataclass(frozen=True)
class RejectClaim(Remedy):
    """Turn away the claim that has this bot."""

    bot: str


@dataclass(frozen=True)
class ConfirmClearClaims(Remedy):
    """Accept each claim that fits one student, and that nobody contests."""


@dataclass(frozen=True)
class SeeTheClaims(Remedy):
    """Look at the claims that wait."""


@dataclass(frozen=True)
class ReplaceTheLink(Remedy):
    """Make a new link for the class, which ends the present one."""
