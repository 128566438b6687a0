"""What a bot's author may read of its league games: its faults with their evidence, its log and what it used."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.contests.league.standings import Standing
from arena.intake.check.incidents import describe_incident, describe_usage
from arena.intake.check.quoting import log_tail
from arena.referee.block import Identity, game_id
from arena.referee.records import Incident, Notes
from arena.report.standings import fault_summary
from arena.schedule.schedule import Schedule
from arena.store.reader import Store, StoredBlock
from arena.text import last_line, listing

_INCIDENTS_SHOWN = 3


class FaultGroup(NamedTuple):
    """Faults that look alike: the ids of some of their games, and the evidence from the first."""

    games: list[str]
    evidence: str

    def as_text(self) -> str:
        return f"In {'games' if len(self.games) > 1 else 'game'} {listing(self.games)}:\n{self.evidence}"


class BotLog(NamedTuple):
    summary: str
    faults: list[FaultGroup]
    last_words: str  # the end of its log, if it had no fault to show that
    usage: str

    def as_text(self) -> str:
        return "\n\n".join(filter(None, [*(group.as_text() for group in self.faults), self.last_words, self.usage]))


def read_bot_log(store: Store, schedule: Schedule, bot: Identity, row: Standing) -> BotLog:
    notes = notes_of(store, store.blocks_of(schedule, bot.name), bot)
    usage = describe_usage([each for _, each in notes], schedule.conditions.limits)
    if row.faults:
        return BotLog(f"{fault_summary(row)}.", fault_groups(store, row, bot, notes), "", usage)
    return BotLog(
        f"{row.name} has had no faults in {row.games:,} games.", [], "\n".join(log_tail(latest_log(notes))), usage
    )


def notes_of(store: Store, blocks: list[StoredBlock], bot: Identity) -> list[tuple[StoredBlock, Notes]]:
    """Only this bot's: the notes of a block also hold its rivals' logs."""
    return [(stored, each) for stored in blocks for each in store.notes(stored) if stored.block.bots[each.bot] == bot]


def latest_log(notes: Sequence[tuple[StoredBlock, Notes]]) -> str:
    return next((each.log for _, each in reversed(notes) if each.log.strip()), "")


def fault_groups(
    store: Store, row: Standing, bot: Identity, notes: list[tuple[StoredBlock, Notes]]
) -> list[FaultGroup]:
    alike: dict[tuple[str, str], list[tuple[str, Incident]]] = {}
    for stored, each in notes:
        for incident in each.incidents:
            last_words = last_line(incident.log) if incident.kind in ("start", "crash") else ""
            game = game_id(stored.match, incident.deal, each.leg)
            alike.setdefault((incident.detail, last_words.partition(":")[0][:40]), []).append((game, incident))
    if not alike:
        return []
    program = store.program(bot.hash)
    commonest = sorted(alike.values(), key=len, reverse=True)[: max(_INCIDENTS_SHOWN, len(row.faults_by_kind))]
    return [FaultGroup([game for game, _ in group[:5]], describe_incident(group[0][1], program)) for group in commonest]
