"""Where the lines that earlier releases wrote to `run.log` have the names of bots. They carry no keys."""

import re
from collections.abc import Sequence
from functools import lru_cache

_START = re.compile(r"[\d-]+ [\d:,]+ \S+ (?:INFO|WARNING|ERROR) ")
# These lines have names only in the places of `_places`, or none at all.
_KNOWN_WORDS = re.compile(
    r"(?:\S+ |the cluster )?played (?:a sample of )?block \d+ of "
    r"|(?:Set aside: )?(?:a trial start|(?:a sample of )?block \d+) of "
    r"|.+ (?:is slow to start\.|never starts \(|lost dice for illegal moves in \d|faulted or forfeited in \d)"
    r"|Playing [\d,]+ games? in |Nothing to play: all |Forecast: |Stopped for \S+ with "
    r"|Warning: .+ is in none of .+'s files, "
    r"|started as process \d|sent \d+ bots to worker |Building [\d,]+ bots? from source\.|Worker \S+ has "
    r"|The last run under \S+ is unfinished, "
)


def names_any(line: str, names: Sequence[str]) -> bool:
    """Tell whether a line has one of these names, whole, in a place where it names bots."""
    start = _START.match(line)
    words = line[start.end() :] if start else line
    present = [name for name in names if name in words]
    if present and _KNOWN_WORDS.match(words):
        return any(_places(name).match(words) for name in present)
    # Any other line, such as one of a traceback, may have a name anywhere.
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words) for name in present)


@lru_cache(maxsize=64)
def _places(name: str) -> re.Pattern[str]:
    """Make a pattern for the start of each kind of line that names this bot."""
    bot = re.escape(name)
    table = rf"(?:.+ v )?{bot}(?: v .+)?"
    job = rf"(?:a trial start of {bot}|(?:a sample of )?block \d+ of {table}(?:, leg \d+)?)"
    before_in_a_list = r"(?:.+(?:, | and ))?"
    in_a_list = rf"{before_in_a_list}{bot}(?:(?:, | and ).+)?"
    faulted = r"(?:lost dice for illegal moves|faulted or forfeited) in [\d,]+ of [\d,]+ games? against"
    plan = r"(?:Playing [\d,]+ games? in [\d,]+ match(?:es)?: |Nothing to play: all [\d,]+ games are stored \()"
    kinds = [
        rf"(?:\S+ |the cluster )?played {job}(?:: \d+ games in [\d.]+ s)?$",
        rf"{job} was spoilt by the host: ",
        rf"Set aside: {job} was tried \d",
        rf"{bot} (?:is slow to start\.|never starts \(|{faulted} )",
        rf".+ {faulted} {in_a_list}(?:\.$| \([a-z]+ \d)",
        rf"{plan}(?:.+; )?{in_a_list} (?:joined|changed|left)[;.)]",
        rf"Forecast: .+ The bots that cost most: (?:.+ a move\)(?:, | and ))?{bot} \(\d",
        rf"Stopped for .+ A single block takes longer than \S+ with {in_a_list}\.$",
        rf"Warning: .+ is in none of {bot}'s files, ",
    ]
    return re.compile("|".join(kinds))
