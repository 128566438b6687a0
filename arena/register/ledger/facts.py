"""Every kind of fact that the register keeps. A fact is added and never changed; an undo is another fact.

These shapes are stored: add a kind, or a field with a default, and rename nothing. A person, an entry and a hand-in
are each known by the id of the fact that made them.
"""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)

# A "sender" is whoever a download names, a "claim" whoever came through the class's link, and a "nameless" person the
# unknown author of a bot that came by its name alone. Each stands for itself until it is tied to a student.
Role = Literal["student", "sender", "claim", "nameless", "teacher", "assistant"]
Source = Literal["site", "hand", "import", "folder"]
# Work came "at" its time, or at some moment "by" then. Otherwise the time is only when Arena got it, and a course site
# or the organiser says that it was "late" or "on_time", or that is "unknown".
Timing = Literal["at", "by", "late", "on_time", "unknown"]
# "unchecked" is never the entrant's fault: the check was interrupted, or the machine failed.
CheckOutcome = Literal["accepted", "refused", "unchecked"]
Obstacle = Literal["runtime", "full_league", "other"]
# Where a bot's name is from. It was "typed" as a bot's name, or an earlier release had it. A "borrowed" one came with a
# file or an invitation, and may be a person's. If it proves so, a neutral name takes its place as a "cover".
NameOrigin = Literal["typed", "borrowed", "neutral", "cover"]
Use = Literal["token", "try"]
Maker = int | Literal["organiser", "arena"]  # a person, whoever has the league's files, or Arena itself


class Fact(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False, tag=True, tag_field="fact"):
    id: int = 0
    time: datetime = LONG_AGO  # when it was recorded


class HandIn(Fact, frozen=True, kw_only=True):
    """Work that came, by whatever way. Its files are attached."""

    senders: tuple[int, ...]
    source: Source
    arrived: datetime
    timing: Timing
    address: str = ""  # of its report on the site. The report quotes the bot's log, so this can't be guessed.
    size: int = 0  # the bytes that keeping it took
    is_empty: bool = False  # No bytes came, or they were too many to take in.
    needs_extension: bool = False  # The site was closed to it, so it plays only if it turns out to be on time.
    site: str = ""  # the course site of its download, if that is known
    sequence: int = 0  # a course site's number for it, which grows with time
    entered_by: Maker = "organiser"  # if it didn't come from its senders themselves
    # These two are known at once, unless it came from a browser. Then its check unpacks it.
    digest: str | None = None  # the same for all hand-ins of the same bytes
    program: str | None = None  # the hash under which the bot in it is kept


class Checked(Fact, frozen=True, kw_only=True):
    """What came of a hand-in's check. Its report is attached."""

    hand_in: int
    outcome: CheckOutcome
    digest: str | None = None
    program: str | None = None
    size: int = 0  # the bytes that unpacking it added
    # What it was checked under. A refusal that has neither would be the same under any.
    settings: str | None = None
    runtimes: str | None = None
    obstacle: Obstacle | None = None  # what left it unchecked
    seconds_a_move: float = 0


class Numbered(Fact, frozen=True, kw_only=True):
    """Accepted bytes got their number in an entry, and the key and hash by which the results know them."""

    entry: int
    number: int
    digest: str
    key: str
    hash: str
    size: int = 0  # of its files, in bytes


class ListedBot(Struct, frozen=True, array_like=True):
    name: str
    key: str
    is_house: bool


class BotsListed(Fact, frozen=True, kw_only=True):
    """The tournament file was seen to list these bots."""

    bots: tuple[ListedBot, ...]


class FirstUse(Fact, frozen=True, kw_only=True):
    """Somebody used their token, or sent a try, for the first time in this league. No mark depends on it."""

    person: int
    of: Use


class Decision(Fact, frozen=True, kw_only=True):
    by: Maker = "organiser"
    command: str = ""  # the operation that made it
    reason: str = ""


class Enrolled(Decision, frozen=True, kw_only=True):
    role: Role


class AboutAPerson(Decision, frozen=True, kw_only=True):
    person: int


class Described(AboutAPerson, frozen=True, kw_only=True):
    name: str
    ids: tuple[str, ...] = ()  # A course site's list has both its own id and the school's.
    email: str | None = None
    accounts: tuple[str, ...] = ()  # each a site and the person's id there, as in "moodle 101"


class OnTheList(AboutAPerson, frozen=True, kw_only=True):
    """What a class list said. The next list changes only what it says anew, so it never undoes a command."""

    bot: str | None = None
    team: str | None = None
    deadline: str | None = None


class TimeListed(AboutAPerson, frozen=True, kw_only=True):
    """Moodle's worksheet said when they last changed their work."""

    clock: datetime  # It has no zone.


class Tied(AboutAPerson, frozen=True, kw_only=True):
    """This sender, claim or nameless author is these people. With none, it stands for itself again."""

    people: tuple[int, ...]
    lends_accounts: bool = True  # False where the sender's id is a group's
    is_firm: bool = False  # The organiser said so, and no later match undoes it.


class Placed(AboutAPerson, frozen=True, kw_only=True):
    """The person is in this entry from now on. A guest's earlier work gives way to that of the others."""

    entry: int
    as_guest: bool = False


class Extended(AboutAPerson, frozen=True, kw_only=True):
    deadline: str | None  # in words. None undoes it.


class Excused(AboutAPerson, frozen=True, kw_only=True):
    """All that has been handed in by now counts as on time."""

    is_undone: bool = False


class Dropped(AboutAPerson, frozen=True, kw_only=True):
    is_undone: bool = False


class Overridden(AboutAPerson, frozen=True, kw_only=True):
    """A mark of the teacher's own."""

    mark: float | None  # None undoes it.


class Invited(AboutAPerson, frozen=True, kw_only=True):
    """A token was made. It works at once, and the person's earlier tokens end when it is `Delivered`."""

    token_hash: str


class Delivered(AboutAPerson, frozen=True, kw_only=True):
    token_hash: str


class VersionNamed(AboutAPerson, frozen=True, kw_only=True):
    digest: str
    name: str


class MarkBasis(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A mark as it was given out, and what it rested on."""

    mark: float | None = None
    out_of: float | None = None
    status: str | None = None  # None for a page of release 1.2.0, of which only the mark is known
    version: int | None = None
    digest: str | None = None
    days_late: int = 0
    final: int | None = None  # None for the league as it stood
    is_the_teachers: bool = False
    is_held_back: bool = False  # by a question
    points: tuple[tuple[str, float], ...] = ()  # for each kind of part. A baseline's name may have to be erased.


class MarkExported(AboutAPerson, frozen=True, kw_only=True):
    """A gradebook with a row for them was filled."""

    basis: MarkBasis
    cell: float | None = None  # what was written, on the column's scale. None if the cell was left as it was.


class FeedbackReleased(AboutAPerson, frozen=True, kw_only=True):
    """They can read their feedback, which is attached, on the site."""

    basis: MarkBasis = MarkBasis()
    with_code: bool = True  # in its review


class Erased(AboutAPerson, frozen=True, kw_only=True):
    """All that said who they were is gone. What they shared with a team stays."""


class FeedbackFiled(Decision, frozen=True, kw_only=True):
    """Somebody's feedback, which is attached, was written to a file."""

    person: int | None  # None for the author of a bot that the tournament file lists
    path: str  # from the league's root, or within the zip
    root_inode: int = 0  # tells this league's folder from a copy of it, for a file that lies outside
    zip: int = 0  # the number of the zip to download that has the file. Then it is on no disk of the league's.
    with_code: bool = True  # in its review


class SettingChange(Struct, frozen=True, array_like=True):
    key: str
    label: str  # the setting, in words
    old: str  # Either is empty if the setting is left out.
    new: str


class SettingsChanged(Decision, frozen=True, kw_only=True):
    """The tournament file was edited. With no changes, a new league's settings were accepted as they were."""

    changes: tuple[SettingChange, ...] = ()


class FeedbackTakenBack(Decision, frozen=True, kw_only=True):
    pass


class JobOrdered(Decision, frozen=True, kw_only=True):
    """A member of staff started a long job, or stopped one."""

    kind: str  # such as "final"
    is_undone: bool = False


class Commented(Decision, frozen=True, kw_only=True):
    person: int | None  # None for the whole class
    text: str | None  # None removes it.
    is_shared: bool = True  # with their team. Release 1.2.0 promised to show a comment to its person alone.


class Dated(Decision, frozen=True, kw_only=True):
    """A worksheet gave the time of a hand-in that came without one. From now on, the ledger has it with that time."""

    hand_in: int
    arrived: datetime
    clock: datetime  # as the worksheet has it
    is_firm: bool = False  # The worksheet came with the download, so a later one is about later work.


class Ordered(Decision, frozen=True, kw_only=True):
    """The order of the class, as its lists give it."""

    people: tuple[int, ...]


class LinkSet(Decision, frozen=True, kw_only=True):
    """The class's link has this code from now on. Staff can read it again, so it is kept as it is."""

    code: str | None  # None closes the link.


class Opened(Decision, frozen=True, kw_only=True):
    """An entry was made: one bot's place in the league."""

    name: str
    origin: NameOrigin = "typed"


class Renamed(Decision, frozen=True, kw_only=True):
    entry: int
    name: str
    origin: NameOrigin = "typed"


class Chosen(Decision, frozen=True, kw_only=True):
    """These people's bot is this version from now on. With no digest, it is withdrawn."""

    people: tuple[int, ...]
    digest: str | None


AnyFact = (
    HandIn
    | Checked
    | Numbered
    | BotsListed
    | FirstUse
    | Enrolled
    | Described
    | OnTheList
    | TimeListed
    | Dated
    | Tied
    | Placed
    | Extended
    | Excused
    | Dropped
    | Overridden
    | Invited
    | Delivered
    | VersionNamed
    | MarkExported
    | FeedbackFiled
    | FeedbackReleased
    | Erased
    | FeedbackTakenBack
    | SettingsChanged
    | JobOrdered
    | Commented
    | Ordered
    | LinkSet
    | Opened
    | Renamed
    | Chosen
)
