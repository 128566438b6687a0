"""What an author takes from the site to work at home: a starter bot, and a tournament file like the league's."""

import msgspec
import yaml

from arena import languages
from arena.config.tournament import DEFAULT_DEALS
from arena.intake.bots import HOUSE, name_key
from arena.web.site.handout import Handout

LEAGUE_FILE = "league.yaml"
STARTERS = {f"mybot{language.suffixes[0]}": language for language in languages.ALL}
_HEADER = f"""\
# The league's rules and limits, and those of its bots that come with Arena. Stand-ins fill any empty seats.
#   arena check mybot.py --for {LEAGUE_FILE}
# To play a whole league, add your bot's file under `bots`, and then:
#   arena run {LEAGUE_FILE}
"""


def downloads(handout: Handout) -> dict[str, bytes]:
    """By file name."""
    starters = {name: language.starter.read_bytes() for name, language in STARTERS.items()}
    return starters | {LEAGUE_FILE: _league_file(handout).encode()}


def _league_file(handout: Handout) -> str:
    """Built key by key, so that the seed and the entrants stay out of it."""
    schedule = handout.schedule
    limits = msgspec.structs.asdict(schedule.conditions.limits)
    keys = {
        "name": schedule.name,
        "seats": schedule.seats,
        "games": min(schedule.deals, DEFAULT_DEALS) * schedule.seats,
        **({"matches_per_bot": schedule.matches_per_bot} if schedule.matches_per_bot else {}),
        "rules": schedule.conditions.rules._asdict(),
        "limits": {key: value for key, value in limits.items() if value is not None},
        "packages": list(schedule.packages_named),
        "bots": _rivals(handout.baselines, schedule.seats),
    }
    return _HEADER + yaml.safe_dump(keys, allow_unicode=True, sort_keys=False)


def _rivals(baselines: dict[str, str], seats: int) -> list[str | dict[str, str]]:
    """Enough to fill a table. The starter stands in for the entrants, whose bots are private."""
    taken = set(map(name_key, baselines))
    free = [name for number in range(1, seats + 1) if (name := f"stand_in_{number}") not in taken]
    rivals = baselines | dict.fromkeys(free[: max(0, seats - len(baselines))], f"{HOUSE}starter")
    return [path if path == HOUSE + name else {"name": name, "path": path} for name, path in rivals.items()]
