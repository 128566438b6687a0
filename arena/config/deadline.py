"""When a league stops taking entries. Every other time that an organiser types is written the same way."""

import datetime
import re
from typing import NamedTuple

from arena.errors import ArenaError

_FORM = re.compile(r"(\d{4}-\d\d?-\d\d?)[Tt\s]+(\d\d?:\d\d)(?:(:\d\d)(?:\.\d+)?)?\s*(\S*)")
_OFFSET = re.compile(r"(?:UTC|GMT)?(?:([+-])(0?\d|1[0-4])(?::?([0-5]\d))?)?|Z", re.IGNORECASE)
_EXAMPLE = "as in 2027-03-01 23:59 Europe/Oslo, or 2027-03-01 23:59 +01:00"


class Deadline(NamedTuple):
    end: datetime.datetime  # the first moment that is too late. All of the minute 23:59 is in time for 23:59.
    words: str  # `read_time` reads them again.
    start: datetime.datetime  # the moment that it names

    @property
    def has_passed(self) -> bool:
        return datetime.datetime.now(datetime.UTC) >= self.end


def read_time(text: str, what: str = "deadline") -> Deadline:
    found = _FORM.fullmatch(text.strip())
    if not found or not found[4]:
        raise ArenaError(f"{what} needs a date, a time and a time zone, {_EXAMPLE}")
    day, minute, seconds, zone_name = found.groups()
    zone = _zone(zone_name)
    try:
        local = datetime.datetime.strptime(f"{day} {minute}{seconds or ':00'}", "%Y-%m-%d %H:%M:%S")
        moment = local.replace(tzinfo=zone)
        end = moment.astimezone(datetime.UTC) + datetime.timedelta(seconds=1 if seconds else 60)
    except (ValueError, OverflowError):
        raise ArenaError(f"there is no such time as '{day} {minute}{seconds or ''}'; write it {_EXAMPLE}") from None
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ArenaError(f"the clocks of {zone} change at {minute} that day; give an offset, such as +01:00")
    return Deadline(end, f"{local:%Y-%m-%d %H:%M}{seconds or ''} {zone}", moment)


def _zone(name: str) -> datetime.tzinfo:
    if offset := _OFFSET.fullmatch(name):
        size = datetime.timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return datetime.timezone(-size if offset[1] == "-" else size)
    # Abbreviations are left out, as EST would be an hour off in summer. So is Etc/GMT+1, which means -01:00.
    if "/" in name and not name.lower().startswith("etc/gmt"):
        import zoneinfo  # It loads the build's configuration, which few commands need.

        try:
            return zoneinfo.ZoneInfo(name)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            pass
    raise ArenaError(
        f"'{name}' is not a time zone that Arena takes; name a city's, as in Europe/Oslo, or an offset, as in +01:00"
    )
