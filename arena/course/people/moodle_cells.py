"""Reads what Moodle's grading worksheet says in words: when work came, and that a student has no group."""

import contextlib
import datetime
import re

from arena.register.spelling import letters

# English and German, by their first three bare letters.
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may mai", "jun", "jul", "aug", "sep", "oct okt", "nov", "dec dez")
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_TIME = re.compile(
    r"(?:[^\W\d]+,? )?"  # the day of the week
    r"(?:(?P<day>\d\d?)\.? (?P<month>[^\W\d]+)\.?|(?P<us_month>[^\W\d]+)\.? (?P<us_day>\d\d?)),? (?P<year>\d{4}),? "
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?: ?(?P<half>[ap])\.?m\.?| Uhr)?",
    re.IGNORECASE,
)
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?")

_NO_GROUP = re.compile(
    # where those are put who are in none
    "defaultgroup|standardgruppe|standardgrupp|standaardgroep|groupepardefaut|grupopordefecto|grupopadrao"
    "|none|nogroups?|keinegruppen?"
    # the start of what is said of those who can't hand in
    "|(notamemberofanygroup|memberofmorethanonegroup"
    "|(nicht|kein)mitgliedeinergruppe|mitgliedinmehrerengruppen|mitgliedinmehralseinergruppe).*"
)


def read_moodle_time(cell: str) -> datetime.datetime | None:
    """Read a time such as "Thursday, 31 December 2026, 10:37 AM". A date in figures alone could be either way round."""
    found = _TIME.fullmatch(cell)
    with contextlib.suppress(ValueError, KeyError):
        if _ISO_TIME.fullmatch(cell):  # A spreadsheet has been at it.
            return datetime.datetime.fromisoformat(cell)
        if found:
            month = _MONTHS[letters(found["month"] or found["us_month"])[:3]]
            day = int(found["day"] or found["us_day"])
            hour = int(found["hour"])
            if found["half"]:
                hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
            return datetime.datetime(int(found["year"]), month, day, hour, int(found["minute"]))
    return None


def is_no_group(cell: str) -> bool:
    """Say whether these are known words for having no group, or more than one."""
    return bool(_NO_GROUP.fullmatch(letters(cell)))


def is_a_sentence(cell: str) -> bool:
    """Say whether a cell reads like Moodle's remark that somebody can't hand in, whatever its language."""
    if cell.endswith("。") or ("\uff0c" in cell and len(cell) >= 12):  # Chinese and Japanese have no spaces.
        return True
    word_count = len(cell.split())
    return (cell.endswith((".", "।")) and word_count >= 6) or ("," in cell and word_count >= 9)
