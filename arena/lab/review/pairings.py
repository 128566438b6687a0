"""A bot with and without a piece of advice, against one rival, in the same seats and on the same dice."""

from dataclasses import replace

from arena.intake.bots import Bot
from arena.lab.duels.contest import Contest
from arena.lab.duels.field import Field
from arena.lab.review.verdicts import Change
from arena.referee.advice import Advice, with_advice


class Pairing(Contest):
    """It stops once the direction of its change is clear. The rival fills every other seat."""

    may_stop_early = True

    def __init__(self, bot: Bot, advice: Advice, rival: Bot, seats: int, most_laps: int) -> None:
        advised = replace(bot, program=with_advice(bot.program, advice))
        super().__init__([advised, bot], Field([rival], seats))
        self.advice = advice
        self.advised = advised
        self.rival = rival
        self._most_laps = most_laps

    @property
    def rival_mostly_faults(self) -> bool:
        """Such a rival would make any advice look harmless."""
        rival = self.rivals[0]
        return rival.games > 0 and rival.faults >= rival.games / 2

    @property
    def change(self) -> Change | None:
        """What the advice changed, or None if the games can't show that."""
        if not self.games or self.rival_mostly_faults:
            return None
        after, before = self.won.shares
        lead = self.won.lead(looks=self._most_laps)
        return Change(self.rival.origin, before, after, lead.low, lead.high, self.won.games)

    def is_over(self) -> bool:
        change = self.change
        return change.helps or change.harms if change else self.rival_mostly_faults
