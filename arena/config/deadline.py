"""When a league stops taking entries."""

import datetime
import re
from typing import NamedTuple

from arena.config.yaml_file import Value

_FORM = re.compile(r"(\d{4}-\d\d?-\d\d?)[Tt\s]+(\d\d?:\d\d)(:\d\d)?\s*(\S*)")
_OFFSET = re.compile(r"(?:UTC|GMT)?(?:([+-])(0?\d|1[0-4])(?::?([0-5]\d))?)?|Z", re.IGNORECASE)
_EXAMPLE = "as in deadline: 2027-03-01 23:59 Europe/Oslo, or 2027-03-01 23:59 +01:00"


class Deadline(NamedTuple):
    end: datetime.datetime  # the first moment that is too late. All of the minute 23:59 is in time for 23:59.
    words: str

    @property
    def has_passed(self) -> bool:
        return datetime.datetime.now(datetime.UTC) >= self.end


def read_deadline(value: Value) -> Deadline:
    found = _FORM.fullmatch(value.text())
    if not found or not found[4]:
        raise value.error(f"deadline needs a date, a time and a time zone, {_EXAMPLE}")
    day, minute, seconds, zone_name = found.groups()
    zone = _zone(zone_name, value)
    try:
        local = datetime.datetime.strptime(f"{day} {minute}{seconds or ':00'}", "%Y-%m-%d %H:%M:%S")
        moment = local.replace(tzinfo=zone)
        end = moment.astimezone(datetime.UTC) + datetime.timedelta(seconds=1 if seconds else 60)
    except (ValueError, OverflowError):
        raise value.error(f"there is no such time as '{day} {minute}{seconds or ''}'; write it {_EXAMPLE}") from None
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise value.error(f"the clocks of {zone} change at {minute} that day; give an offset, such as +01:00")
    return Deadline(end, f"{local:%Y-%m-%d %H:%M}{seconds or ''} {zone}")


def _zone(name: str, value: Value) -> datetime.tzinfo:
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
    raise value.error(f"'{name}' is not a time zone that Arena takes; name a city's, or an offset, {_EXAMPLE}")
