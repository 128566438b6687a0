"""One bot against rivals, at a table of any size."""

from dataclasses import replace

from arena.intake.bots import Bot
from arena.lab.duels.contest import Trial
from arena.lab.duels.gauntlet import Field, points_of_first
from arena.ratings.series import Series
from arena.ratings.tally import Counts
from arena.referee.block import Conditions


class Measurement(Trial):
    def __init__(self, bot: Bot, field: Field) -> None:
        bot = replace(bot, name="A")
        super().__init__([bot, *field.bots], [(bot.identity, *group) for group in field.groups], is_length_fixed=True)
        self.field = field
        self.won, self.ahead = Series(), Series()

    def conditions(self, usual: Conditions) -> Conditions:
        return self.field.conditions(usual)

    def take_in(self, places: list[Counts]) -> None:
        for table, block in zip(self.tables, places, strict=True):
            self.won.add(table, ((block[..., 0] == 1) & (block.max(axis=2) > 1)).astype(float))
            self.ahead.add(table, points_of_first(block))
