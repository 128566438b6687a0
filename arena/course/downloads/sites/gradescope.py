"""Gradescope: `submission_77/bot.py`, and one file that says who handed in each such folder, and when."""

import datetime
import re
from collections.abc import Iterator

import msgspec
import yaml

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.errors import ArenaError, NotABot

_METADATA = "submission_metadata.yml"


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] = []
    created_at: str = ""


def read(items: list[Item], folder: str) -> Iterator[Part]:
    if not (metadata := next((item for item in items if item.name == _METADATA and not item.children), None)):
        return
    yield Part(metadata, None)
    submissions = _submissions(metadata)
    for item in items:
        if submission := submissions.get(item.name):
            senders = [_sender(each) for each in submission.submitters if each.name or each.email or each.sid]
            first, *mates = senders or [Sender(item.name, "gradescope")]
            yield Part(item, first, item.name, time=_time(submission.created_at), mates=tuple(mates))


def _submissions(metadata: Item) -> dict[str, _Submission]:
    try:
        # This loader leaves every value as text, so an id such as 0017 is no octal number.
        return msgspec.convert(yaml.load(metadata.members()[0].read(), yaml.BaseLoader), dict[str, _Submission])
    except (yaml.YAMLError, msgspec.ValidationError, NotABot, RecursionError):
        raise ArenaError(f"{_METADATA} is damaged, and it says whose work is whose; export it all again") from None


def _sender(each: _Submitter) -> Sender:
    name = each.name or each.email or each.sid
    return Sender(name, "gradescope", each.sid or each.email or None, email=each.email or None)


def _time(text: str) -> datetime.datetime | None:
    try:
        return datetime.datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text)) if ":" in text else None
    except ValueError:
        return None
