"""What a download says of when work came."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

from arena.config.deadline import Deadline
from arena.course.downloads.download import Delivery, Submission
from arena.events import Notice
from arena.text import listing

# The organiser's word on work whose time is unknown
Undated = Literal["late", "on_time", "unknown"]


def time_of(delivery: Delivery, deadline: Deadline | None) -> datetime | None:
    """A time with no zone is in the deadline's. With no deadline either, it names no moment."""
    time = delivery.time
    if time and not time.tzinfo:
        time = time.replace(tzinfo=deadline.start.tzinfo) if deadline else None
    return time.astimezone(UTC) if time else None


def notes_on_times(submissions: list[Submission], deadline: Deadline | None, undated: Undated) -> Iterator[Notice]:
    senders = [submission.sender for submission in submissions]
    called_late = [str(sender) for sender in senders if sender.late]
    if undated == "on_time" and called_late:
        yield Notice(f"Canvas marks these as late, so they stay late: {listing(called_late)}.")
    if undated == "late" and any(sender.site == "canvas" for sender in senders) and not called_late:
        yield Notice("Canvas marks nobody in this download as late, so its work counts as on time.")
    times = [submission.latest.time for submission in submissions]
    if any(time and not time.tzinfo for time in times):
        if deadline:
            zone = deadline.start.tzinfo
            yield Notice(f"The download's times have no zone, so they were read in the deadline's, {zone}.")
        else:
            yield Notice(
                "The download's times have no zone. To have them kept, give the league a deadline and import again."
            )
    unread = [
        str(submission.sender)
        for submission in submissions
        if submission.sender.site in ("brightspace", "gradescope") and not submission.latest.time
    ]
    if unread:
        yield Notice(f"The download has no time that Arena can read for {listing(unread)}.")
    repeated = [str(submission.sender) for submission in submissions if len(submission.deliveries) > 1]
    if repeated:
        yield Notice(
            f"These handed in several times. All is kept, and the latest that passes plays: {listing(repeated)}."
        )
