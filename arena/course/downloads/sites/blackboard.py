"""Blackboard: `HW_3_alee_attempt_2027-03-01-21-04-55_bot.py`, beside a receipt that ends in `.txt` after the time.

The assignment's title and the username may both hold underscores, so the receipt says where one ends.
"""

import datetime
import re
from collections.abc import Iterator
from itertools import takewhile

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.errors import NotABot
from arena.intake.reading.member import portable
from arena.text import unicode_text

_NAME = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.DOTALL)
_WHO = re.compile(r"[^:\n]*: *(?P<name>.+) \((?P<username>[^()\n]+)\)")  # the first line, in any language
_RENAMED = re.compile(r"^\tOriginal filename: (?P<own>\w[^/\0\n]*?)\r?\n\tFilename: (?P<given>.+?)\r?$", re.MULTILINE)


def read(items: list[Item], folder: str) -> Iterator[Part]:
    named = [(item, found) for item in items if (found := _NAME.fullmatch(item.name)) and _time(found["time"])]
    senders: dict[str, Sender] = {}
    own_names: dict[tuple[str, str], str] = {}
    for item, found in named:
        if not found["file"]:
            receipt = _text(item)
            # A receipt also holds what its student typed, so it speaks for their files alone.
            own_names |= {(found["head"], each["given"]): each["own"] for each in _RENAMED.finditer(receipt)}
            if (who := _WHO.match(receipt)) and found["head"].endswith(f"_{who['username']}"):
                senders[found["head"]] = Sender(who["name"], "blackboard", who["username"])
    heads = [head.removesuffix(sender.id or "") for head, sender in senders.items()]
    title = _shared_start(heads or [found["head"] for _, found in named])
    for item, found in named:
        username = found["head"].removeprefix(title)  # or a group's name
        sender = senders.get(found["head"], Sender(username, "blackboard", username))
        file_name = found["file"] and own_names.get((found["head"], item.name), found["file"])
        yield Part(item, sender, file_name, time=_time(found["time"]))


def _shared_start(heads: list[str]) -> str:
    """Up to and with an underscore."""
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    return "".join(f"{words[0]}_" for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _text(receipt: Item) -> str:
    try:
        return "".join(portable(unicode_text(each.read()) or "") for each in receipt.members())
    except NotABot:  # The files' names say enough without it.
        return ""


def _time(text: str) -> datetime.datetime | None:
    try:
        return datetime.datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
