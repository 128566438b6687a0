"""Canvas: `leeann_LATE_1001_5001_bot-1.py` has a name, a user's id and the upload's number.

A group's files have its name and one member's id. Anonymous ones have `anon_` and a code in place of both.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from arena import languages
from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.intake.reading.archives import ARCHIVE_SUFFIXES
from arena.intake.reading.member import Member

_WORK = r"(?:(?P<upload>[1-9]\d{0,19})_(?P<file>.+)|(?:text|link)\.html)"
_NAMED = re.compile(r"(?:(?P<name>.*?)_)??(?P<late>(?:LATE|late)_)?(?<![^_])(?P<id>\d{1,20})_" + _WORK, re.DOTALL)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?!LATE_)(?P<code>[A-Za-z0-9]+))_" + _WORK, re.DOTALL)
# Canvas numbers a file when its sender has used the name before: bot-1.py, weights-1.v2.json, bot.tar-2.gz,
# Makefile-1. From the ninth time on, it adds a UUID instead.
_RESUBMITTED = re.compile(
    r"(?<=.)(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d{1,3})+(?=(\.[A-Za-z][A-Za-z0-9]*)*(\.[^.]*)?$)"
)
_CODE = (*languages.SUFFIXES, ".h", ".hpp", ".yaml")
_NEVER_A_SERIES = (*_CODE, *ARCHIVE_SUFFIXES, ".jar")


def read(items: list[Item], folder: str) -> Iterator[Part]:
    # One code that is all digits could as well be the id of a student named Anon.
    is_anonymous = any((found := _ANONYMOUS.fullmatch(item.name)) and not found["code"].isdigit() for item in items)
    parts = []
    for item in items:
        if found := (is_anonymous and _ANONYMOUS.fullmatch(item.name)) or _NAMED.fullmatch(item.name):
            sender = Sender(found["name"] or "anonymous", "canvas", found.groupdict().get("id"), bool(found["late"]))
            parts.append((sender, Part(item, sender, found["file"], int(found["upload"] or 0))))
    # ann_2027_10_15.py and bob_2027_10_16.py only look like Canvas's names: there, no two people share an id.
    names_of_id = Counter(id for id, _ in {(sender.id, sender.name) for sender, _ in parts if sender.id})
    return (part for sender, part in parts if not sender.id or names_of_id[sender.id] == 1)


def without_numbers(oldest_first: list[Member]) -> list[Member]:
    """A number stays where it is the sender's own: if their code spells it, or in a series of data files."""
    sources = [each for each in oldest_first if each.path.lower().endswith(_CODE) and each.size < 1 << 20]
    code = b"".join(each.read() for each in sources[:50])
    plain = [_RESUBMITTED.sub("", each.path, count=1) if "/" not in each.path else each.path for each in oldest_first]
    newest = {}
    for member, name in zip(oldest_first, plain, strict=True):
        is_spelt = len(oldest_first) > 1 and member.path.encode(errors="replace") in code
        is_series = plain.count(name) > 1 and not name.lower().endswith(_NEVER_A_SERIES)
        path = member.path if is_series or (is_spelt and plain.count(name) == 1) else name
        newest[path] = replace(member, path=path)
    return list(newest.values())
