"""Brightspace: `4411-902 - Ann Lee - Mar 1, 2027 904 PM/bot.py`, or `... PM - bot.py`, for each hand-in.

The first number is the site's own for the student or the group, and the second is the assignment's.
"""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.errors import ArenaError
from arena.text import printable

_NAME = re.compile(
    r"(?P<id>\d{1,20})-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>[^-]{0,30}\b20\d\d\b[^-]{0,6}\d\d[^-]{0,12}?)(?: - (?P<file>.+))?",
    re.DOTALL,
)
_TIME = re.compile(r"(?P<day>.+ \d{4}) (?P<hour>\d\d?)[:_]?(?P<minute>\d\d) ?(?P<half>[AP]M)?", re.IGNORECASE)
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y")


def read(items: list[Item], folder: str) -> Iterator[Part]:
    by_id = defaultdict(list)
    for item in items:
        if found := _NAME.fullmatch(item.name):
            by_id[found["id"]].append((item, found, _time(found["time"])))
    for number, own in by_id.items():
        unread = [found for _, found, time in own if not time]
        if unread and len({found["time"] for _, found, _ in own}) > 1:
            raise ArenaError(
                f"'{printable(unread[0]['time'])}' is not a time that Arena can read, so it can't tell which hand-in "
                f"of {printable(unread[0]['name'])} is the latest; set Brightspace to English, and download again"
            )
        _, latest, _ = max(own, key=lambda each: each[2] or datetime.datetime.min)  # A group's members take turns.
        for item, found, time in own:
            yield Part(item, Sender(latest["name"], "brightspace", number), found["file"] or "bot", time=time)
    yield from (Part(item, None) for item in items if by_id and item.name == "index.html")


def _time(text: str) -> datetime.datetime | None:
    if found := _TIME.fullmatch(" ".join(re.sub("[.,]", "", text).replace("Sept ", "Sep ").split())):
        spelt = f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
        for day in _DAYS:
            try:
                return datetime.datetime.strptime(spelt, f"{day} %I:%M%p" if found["half"] else f"{day} %H:%M")
            except ValueError:
                continue
    return None
