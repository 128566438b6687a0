"""Two bots that each play the same rivals, in the same seats and on the same dice."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from arena.game.seating import version_for
from arena.intake.bots import Bot, name_key
from arena.lab.duels.contest import SIDES, Contest, Estimate, Seated
from arena.lab.duels.direct import DirectDuel
from arena.ratings.series import Series
from arena.ratings.share import spread_of
from arena.ratings.tally import Counts, Floats
from arena.referee.block import Conditions
from arena.schedule.sampling import sample_tables

_MOST_TABLES = 12  # Beyond this they are sampled.


class Field:
    """The rivals, and the groups in which they fill a table's other seats. Too few of them are repeated."""

    def __init__(self, rivals: Sequence[Bot], seats: int) -> None:
        self.bots: list[Bot] = []
        taken = set(map(name_key, SIDES))
        for rival in itertools.islice(itertools.cycle(rivals), max(len(rivals), seats - 1)):
            names = (rival.name if number == 1 else f"{rival.name[:60]} {number}" for number in itertools.count(1))
            self.bots.append(replace(rival, name=next(name for name in names if name_key(name) not in taken)))
            taken.add(name_key(self.bots[-1].name))
        count, size = len(self.bots), seats - 1
        if size == 1 or math.comb(count, size) <= _MOST_TABLES:
            groups = list(itertools.combinations(range(count), size))
        else:
            groups = sample_tables(count, size, max(1, _MOST_TABLES * size // count), [], 0)
        self.groups: list[Seated] = [tuple(self.bots[bot].identity for bot in sorted(group)) for group in groups]
        self.seats = seats

    def conditions(self, usual: Conditions) -> Conditions:
        return msgspec.structs.replace(usual, first_bot_on_trial=True, dice_version=version_for(self.seats))


def points_of_first(places: Counts) -> Floats:
    """`[deal, leg]`: the share of its rivals that the first bot finished ahead of. A shared place counts half."""
    points: Floats = (1 + np.sign(places[..., 1:] - places[..., :1]).mean(axis=2)) / 2
    return points


class Gauntlet(Contest):
    def __init__(self, a: Bot, b: Bot, field: Field, margin: float, *, is_length_fixed: bool) -> None:
        sides = [replace(a, name="A"), replace(b, name="B")]
        tables = [(side.identity, *group) for group in field.groups for side in sides]
        super().__init__([*sides, *field.bots], tables, margin, is_length_fixed)
        self.field = field
        self.met = Counter[tuple[str, str]]()  # by side and rival
        self.ahead: dict[tuple[str, str], float] = dict.fromkeys(itertools.product(SIDES, self.bots), 0.0)
        self._leads = Series()  # Each game's, scaled to lie between 0 and 1.

    def conditions(self, usual: Conditions) -> Conditions:
        return self.field.conditions(usual)

    def take_in(self, places: list[Counts]) -> None:
        for (side, *rivals), block in zip(self.tables, places, strict=True):
            for position, rival in enumerate(rivals, 1):
                points = points_of_first(block[..., [0, position]])
                self.met[side.name, rival.name] += points.size
                self.ahead[side.name, rival.name] += float(points.sum())
        for group, of_a, of_b in zip(self.field.groups, places[::2], places[1::2], strict=True):
            self._leads.add(group, (1 + points_of_first(of_a) - points_of_first(of_b)) / 2)
        for name in SIDES:
            pairs = [(name, rival.name) for rival in self.field.bots]
            self.shares[name] = sum(self.ahead[pair] for pair in pairs) / sum(self.met[pair] for pair in pairs)
        response = math.hypot(*(spread_of(share, self.games) for share in self.shares.values())) / 2
        self.lead = Estimate(*(2 * each - 1 for each in self._leads.share(response)[:3]))


def contest_of(a: Bot, b: Bot, field: Field | None, margin: float, *, is_length_fixed: bool) -> Contest:
    if field:
        return Gauntlet(a, b, field, margin, is_length_fixed=is_length_fixed)
    return DirectDuel(a, b, margin, is_length_fixed=is_length_fixed)
