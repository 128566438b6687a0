"""The settings as a flat table of texts, which is how they are typed, compared and logged.

A blank text leaves a setting out. `house:NAME` says whether a house bot plays, and `beat:NAME` gives a bot's points.
"""

from collections import defaultdict
from typing import NamedTuple

from arena.config.marking import Scheme
from arena.config.tournament import DEFAULT_DEALS, Listing, Tournament
from arena.errors import ArenaError
from arena.game.rules import RULE_KEYS, Rules
from arena.intake.bots import HOUSE, house_bots_and_starter, name_key
from arena.intake.listed import listed_bots

BEAT = "beat:"


class Setting(NamedTuple):
    label: str
    section: str | None = None  # of the tournament file


SETTINGS = {
    "name": Setting("The league's name"),
    "seats": Setting("Bots at a table"),
    "games": Setting("Games in a match"),
    "matches_per_bot": Setting("Matches for each bot"),
    "dice": Setting("Dice each", "rules"),
    "ones": Setting("Ones", "rules"),
    "spot_on": Setting("Spot on", "rules"),
    "opener": Setting("Who opens the next round", "rules"),
    "stakes": Setting("What a lost challenge costs", "rules"),
    "calza": Setting("Calza", "rules"),
    "palifico": Setting("Palifico", "rules"),
    "foul": Setting("What an illegal move costs", "rules"),
    "average_ms": Setting("Time bank, in milliseconds a move", "limits"),
    "deadline": Setting("Deadline"),
    "undecided": Setting("Share for an undecided result", "marks"),
    "rank": Setting("Points for rank in the class", "marks"),
    "sound": Setting("Points for a bot that doesn't fault", "marks"),
    "late_per_day": Setting("Taken off for each late day", "marks"),
}
CHOICES = {
    "ones": {
        "never": "Wild, and can't be bid",
        "halve": "Wild, and bid at half the quantity",
        "highest": "Wild, and bid above sixes",
        "lowest": "Wild, and bid as the lowest face",
        "opening": "Wild, unless the round opens on ones",
        "plain": "Not wild",
    },
    "spot_on": {"true": "A bid can be called exactly right", "false": "Not played"},
    "calza": {"false": "Not played", "true": "A right spot on wins a die back"},
    "palifico": {"false": "Not played", "true": "A special round for a player's last die"},
    "opener": {"loser": "The loser", "winner": "The winner", "next": "The next player in turn"},
    "stakes": {"one": "One die", "difference": "As many dice as the bid was off by"},
    "foul": {"out": "The game", "die": "One die"},
}


class BadSetting(ArenaError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class Baseline(NamedTuple):
    """A bot that can be given points."""

    name: str
    is_optional: bool  # It is a house bot that can be put in or taken out by its name.

    @property
    def plays_key(self) -> str:
        return HOUSE + self.name

    @property
    def points_key(self) -> str:
        return points_key(self.name)


def values_of(tournament: Tournament) -> dict[str, str]:
    """Give each setting its text. Any other key gives a blank."""
    scheme = tournament.marks or Scheme({})
    has_usual_games = tournament.deals == DEFAULT_DEALS
    values = {
        "name": tournament.name,
        "seats": str(tournament.seats),
        "games": "" if has_usual_games else str(tournament.deals * tournament.seats),
        "matches_per_bot": str(tournament.matches_per_bot or ""),
        **rule_values(tournament.rules),
        "average_ms": str(tournament.limits.average_ms or ""),
        "deadline": tournament.deadline.words if tournament.deadline else "",
        "undecided": f"{100 * scheme.undecided:g}%",
        "rank": _points(scheme.rank),
        "sound": _points(scheme.sound),
        "late_per_day": f"{100 * scheme.late_per_day:g}%",
    }
    values |= {key: "yes" for key in map(house_key, tournament.listings) if key}
    values |= {points_key(name): _points(points) for name, points in scheme.beat.items()}
    return defaultdict(str, values)


def rule_values(rules: Rules) -> dict[str, str]:
    return {key: str(getattr(rules, key)).lower() for key in RULE_KEYS}


def baselines_of(tournament: Tournament) -> list[Baseline]:
    """List the house bots, the file's other bots, and any that has points. A house bot gives way to a namesake."""
    fixed = {}
    for bot in listed_bots(tournament):
        if bot.origin != HOUSE + bot.name or not any(house_key(line) == bot.origin for line in tournament.listings):
            fixed[points_key(bot.name)] = Baseline(bot.name, is_optional=False)
    found = {points_key(name): Baseline(name, is_optional=True) for name in house_bots_and_starter()} | fixed
    for name in tournament.marks.beat if tournament.marks else ():
        found.setdefault(points_key(name), Baseline(name, is_optional=False))
    return list(found.values())


def house_key(listing: Listing) -> str | None:
    """Give the setting for an entry of `bots`, if that is a house bot as it comes."""
    path = listing.path.lower()
    if not path.startswith(HOUSE) or listing.name or listing.params:
        return None
    return HOUSE + path.removeprefix(HOUSE).strip()


def points_key(name: str) -> str:
    return BEAT + name_key(name.removeprefix(HOUSE))


def label_of(key: str) -> str:
    if key.startswith(HOUSE):
        return f"Whether {key.removeprefix(HOUSE)} plays"
    if key.startswith(BEAT):
        return f"Points for beating {key.removeprefix(BEAT)}"
    return SETTINGS[key].label


def value_in_words(key: str, text: str) -> str:
    if key in CHOICES:
        return f"“{CHOICES[key][text]}”"
    return text or ("no" if key.startswith(HOUSE) else "")


def _points(points: float) -> str:
    """Three decimals would be refused, as they may mean thousands."""
    text = f"{points:.10g}"
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text
