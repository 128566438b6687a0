"""What a bot's author may read of its league games: its faults with their evidence, its log and what it used."""

from typing import NamedTuple

from arena.league.standings import Standing
from arena.referee.block import Identity
from arena.report.incidents import describe_usage, log_tail
from arena.report.standings import fault_summary
from arena.report.stats import FaultGroup, fault_groups, latest_log, notes_of
from arena.schedule.schedule import Schedule
from arena.store.reader import Store


class BotLog(NamedTuple):
    summary: str
    faults: list[FaultGroup]
    last_words: str  # the end of its log, if it had no fault to show that
    usage: str

    def as_text(self) -> str:
        return "\n\n".join(filter(None, [*(group.as_text() for group in self.faults), self.last_words, self.usage]))


def read_bot_log(store: Store, schedule: Schedule, bot: Identity, row: Standing) -> BotLog:
    blocks = store.counted_blocks(schedule, schedule.matches_of(bot.name))
    notes = [(stored, each) for stored in blocks for each in notes_of(store, stored, bot)]
    usage = describe_usage([each for _, each in notes], schedule.conditions.limits)
    if row.faults:
        return BotLog(f"{fault_summary(row)}.", fault_groups(store, row, bot, notes), "", usage)
    return BotLog(
        f"{bot.name} has had no faults in {row.games:,} games.", [], "\n".join(log_tail(latest_log(notes))), usage
    )
