"""What a site's reader says of one file or folder of a download."""

import datetime
from typing import NamedTuple

from arena.course.downloads.download_items import Item
from arena.course.people.sender import Sender


class Part(NamedTuple):
    item: Item
    sender: Sender | None  # None for the site's own papers on the whole class
    file_name: str | None = None  # as its sender spelt it. None for a receipt, or what was typed into the site
    upload: int = 0  # Canvas's number for it, which grows with time
    time: datetime.datetime | None = None  # of the hand-in that it came with. It may have no zone
    mates: tuple[Sender, ...] = ()  # the others who handed it in
