"""What a download says of when work came."""

from collections.abc import Iterator

from arena.config.deadline import Deadline
from arena.course.downloads.download import HandIn
from arena.text import listing, timestamp


def time_of(hand_in: HandIn, deadline: Deadline | None) -> str | None:
    """A time with no zone is in the deadline's. With no deadline either, it names no moment."""
    time = hand_in.time
    if time and not time.tzinfo:
        time = time.replace(tzinfo=deadline.start.tzinfo) if deadline else None
    return timestamp(time) if time else None


def notes_on_times(hand_ins: list[HandIn], deadline: Deadline | None, *, late: bool) -> Iterator[str]:
    senders = [each.sender for each in hand_ins]
    if late and any(each.site == "canvas" for each in senders) and not any(each.late for each in senders):
        yield "Canvas marks nobody in this download as late, so its work counts as on time."
    if any(each.time and not each.time.tzinfo for each in hand_ins):
        if deadline:
            yield f"The download's times have no zone, so they were read in the deadline's, {deadline.start.tzinfo}."
        else:
            yield "The download's times have no zone. To have them kept, give the league a deadline and import again."
    if unread := [
        str(each.sender) for each in hand_ins if each.sender.site in ("brightspace", "gradescope") and not each.time
    ]:
        yield f"The download has no time that Arena can read for {listing(unread)}."
    if repeated := [str(each.sender) for each in hand_ins if each.is_one_of_several]:
        yield f"Of several hand-ins, the latest that is more than a report counts: {listing(repeated)}."
