"""Reads the form of the settings, and holds the words for its choices."""

from collections.abc import Collection
from functools import cache

import msgspec

from arena.errors import ArenaError
from arena.game.rules import NAMED_RULES, Rules
from arena.operations.settings.saving import Request
from arena.operations.settings.values import rule_values
from arena.web.server.console.visit import BadField, Visit

SHARES = ("undecided", "late_per_day")  # They are typed as percentages.

PRESETS = {
    "Standard: five dice, ones are wild, spot on": rule_values(Rules()),
    "Simplest: five dice, nothing wild, only bids and challenges": rule_values(Rules(ones="plain", spot_on=False)),
    "Perudo: ones can be bid, with calza and palifico": rule_values(NAMED_RULES["perudo"]),
}
HOUSE_BOTS = {
    "random_bot": "Plays at random.",
    "honest": "Bids only what it holds.",
    "starter": "The bot that each student starts from.",
    "raw": "Bids up to the count that it expects.",
    "threshold": "Challenges an unlikely bid.",
    "bluffer": "Hides its hand behind safe bids.",
    "reader": "Takes a bid as a sign of the bidder's dice.",
    "guide": "The bot that the students' guide ends with.",
    "balanced": "Has no habit to exploit at two seats, under the Standard or Perudo rules. Slower to play.",
    "champion": "Learns each rival. Slower to play.",
}


@cache
def time_zones() -> list[str]:
    import zoneinfo  # It loads the build's configuration, which only this page needs.

    cities = (zone for zone in zoneinfo.available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return ["UTC", *sorted(cities)]


def read_request(visit: Visit, leaving_out: Collection[str] = ()) -> Request:
    """Find the settings that differ from those that the page showed. `told` holds them as a refusal last gave them."""
    shown = _settings_in(visit, "shown")
    typed = {key: _typed(visit, key) for key in shown if key not in leaving_out}
    wanted = {key: text for key, text in typed.items() if text != shown[key]}
    return Request(wanted, _settings_in(visit, "told") if visit.text("told") else shown)


def _typed(visit: Visit, key: str) -> str:
    text = visit.text(key)
    if key in SHARES:
        return f"{text.removesuffix('%').strip() or 0}%"
    if key == "deadline" and text:
        if not visit.text("zone"):
            raise BadField("zone", "name the deadline's time zone, such as Europe/Oslo")
        return f"{text.replace('T', ' ')} {visit.text('zone').replace(' ', '_')}"
    return text


def _settings_in(visit: Visit, field: str) -> dict[str, str]:
    try:
        return msgspec.json.decode(visit.text(field), type=dict[str, str])
    except msgspec.MsgspecError:
        raise ArenaError("this form is incomplete; load the page again") from None
