"""Games between a person and bots, for as long as the person likes."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from arena.game.dice import Dealer
from arena.intake.bots import Bot, name_key
from arena.program import Program
from arena.referee.block import BLOCK_DEALS, Block, Conditions, Identity
from arena.referee.bot_seat import BotSeat
from arena.referee.records import Incident, Notes, Record
from arena.referee.table import Seat, play_leg
from arena.sandbox.host import Host

DEFAULT_RIVAL = "house:reader"  # sound and quick, and gentler than the champion
PERSON = 0  # the person's seat


class PersonLeft(Exception):
    """They quit, or are no longer there to ask."""


def games(
    person: Seat, bots: Sequence[Bot], programs: dict[str, Program], conditions: Conditions, host: Host
) -> Iterator[tuple[Record, list[tuple[Bot, Incident]]]]:
    """Each game, with the last incident of each bot that had one.

    One leg follows another, as in a league: a bot can learn how the person plays, and is restarted after a fault.
    """
    # The bots' identities stay out of the dice, so that a seed gives the same hands against any of them.
    table = (Identity("", ""),) * (1 + len(bots))
    for number in itertools.count():
        block = Block(conditions, table, number, BLOCK_DEALS)
        seats = [BotSeat(host, programs[bot.identity.hash], conditions.limits, Notes(bot=0, leg=0)) for bot in bots]
        for game in play_leg(block, 0, [person, *seats], Dealer(block.key, block.seats)):
            incidents = [seat.notes.incidents for seat in seats]
            yield game, [(bot, its[-1]) for bot, its in zip(bots, incidents, strict=True) if its]
            for its in incidents:
                its.clear()  # Fouls can leave several in one game.
        for seat in seats:
            seat.leave()


def names_by_seat(bots: Sequence[Bot]) -> list[str]:
    """No two are alike."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in "You", *(bot.name for bot in bots):
        seen[name_key(name)] += 1
        distinct.append(name if seen[name_key(name)] == 1 else f"{name} ({seen[name_key(name)]})")
    return distinct
