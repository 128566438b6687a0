"""What a schedule still needs played, and why."""

from collections.abc import Container, Iterable, Iterator, Set
from typing import NamedTuple

import msgspec

from arena.engine.paces import Paces
from arena.engine.queue import Wanted
from arena.events import Planned
from arena.referee.block import BLOCK_DEALS, Identity
from arena.schedule.schedule import Match, Schedule
from arena.store.packing import pack_block
from arena.store.reader import Store, StoredBlock
from arena.store.writer import Writer
from arena.text import listing

_MOST_NAMED = 8  # for one kind of change


class Backlog(NamedTuple):
    matches: int
    games: int
    can_be_cut: bool  # Some blocks needn't be played, being the start of longer ones that were.


def measure_backlog(store: Store, schedule: Schedule, superseded: Container[int] = ()) -> Backlog:
    """Count what is unplayed, with the stored blocks in the rows `superseded`."""
    matches = deals = 0
    can_be_cut = False
    for _, all_rows in store.sizes_stored(schedule.matches):
        rows = {block: row for block, row in all_rows.items() if row not in superseded}
        absent = [wanted for wanted in schedule.block_sizes() if wanted not in rows]
        unplayed = [size for number, size in absent if not _longer(rows, number, size, schedule)]
        can_be_cut |= len(unplayed) < len(absent)
        matches += bool(unplayed)
        deals += sum(unplayed)
    return Backlog(matches, deals * schedule.seats, can_be_cut)


def unplayed_blocks(store: Store, schedule: Schedule) -> Iterator[tuple[Match, list[tuple[int, int]]]]:
    """For each match, the number and size of the blocks that it lacks."""
    for match, rows in store.sizes_stored(schedule.matches):
        yield match, [wanted for wanted in schedule.block_sizes() if wanted not in rows]


def in_rounds(schedule: Schedule, unplayed: Iterable[tuple[Match, list[tuple[int, int]]]]) -> Wanted:
    """By the circle method. At two seats each bot plays once in a round, so all have games early."""
    rounds = len(schedule.bots) - 1 + len(schedule.bots) % 2

    def round_of(match: Match) -> int:
        return sum(bot if bot < rounds else match.bots[0] for bot in match.bots) % rounds

    ordered = sorted(unplayed, key=lambda each: round_of(each[0]))
    return {match.id: [schedule.block(match, *each) for each in sizes] for match, sizes in ordered}


def stored_paces(store: Store, schedule: Schedule) -> Paces:
    """What one stored block of each bot says of its pace."""
    paces = Paces(schedule.seats, schedule.conditions.rules.dice, schedule.games_a_leg)
    unknown = set(schedule.bots)
    for stored in store.counted_blocks(schedule):
        if bots := unknown.intersection(stored.block.bots):
            notes = store.notes(stored)
            for bot in bots:
                paces.remember(bot, stored.block.size, (each for each in notes if stored.block.bots[each.bot] == bot))
            if not (unknown := unknown - bots):
                break
    return paces


def cut_longer_blocks(writer: Writer, schedule: Schedule) -> None:
    """When `games` is lowered, a last block is the first deals of a stored one: the same dice and the same history."""
    *_, (number, size) = schedule.block_sizes()
    for match, rows in writer.sizes_stored(schedule.matches):
        if (number, size) not in rows and (longer := _longer(rows, number, size, schedule)):
            block = schedule.block(match, number, size)
            stored = StoredBlock(rows[number, longer], match.id, schedule.block(match, number, longer))
            notes = [
                msgspec.structs.replace(each, incidents=[one for one in each.incidents if one.deal in block.deals])
                for each in writer.notes(stored)
            ]
            writer.add_blocks([(block, pack_block(block, writer.records(stored)[: block.games], notes))])


def _longer(rows: dict[tuple[int, int], int], number: int, size: int, schedule: Schedule) -> int:
    """The size of the longest stored block that this one is the start of, or 0."""
    if number < schedule.deals // BLOCK_DEALS:  # Only a last, part-filled block has longer ones.
        return 0
    return max((stored for each, stored in rows if each == number and stored > size), default=0)


def announce(backlog: Backlog, before: Schedule | None, now: Schedule, lacked_a_package: Set[Identity]) -> Planned:
    """Say what is left to play, and how the league differs from its last run."""
    games_stored = now.games - backlog.games
    if before is None:
        return Planned(backlog.games, backlog.matches, games_stored, [f"a new league of {len(now.bots)} bots"])
    changes = list(_changed_conditions(before, now))
    keys: list[str] = []
    for what, bots in _changed_bots(before, now, lacked_a_package).items():
        if bots:
            changes.append(f"{listing([bot.name for bot in bots], _MOST_NAMED)} {what}")
            keys += [bot.key for bot in bots[:_MOST_NAMED]]
    changes += _changed_lengths(before, now)
    return Planned(backlog.games, backlog.matches, games_stored, changes, keys=tuple(keys))


def _changed_conditions(before: Schedule, now: Schedule) -> Iterator[str]:
    conditions = {"seed": "the seed", "rules": "the rules", "limits": "the limits", "sandboxed": "use of the sandbox"}
    changed = [
        text for key, text in conditions.items() if getattr(before.conditions, key) != getattr(now.conditions, key)
    ]
    if before.seats != now.seats:
        changed.append("the number of seats")
    if changed:
        yield f"{listing(changed)} changed, so games are counted apart from the last run's"


def _changed_bots(before: Schedule, now: Schedule, lacked_a_package: Set[Identity]) -> dict[str, list[Identity]]:
    """Group bots by the words for what has happened to them."""
    old_hashes = {bot.name: bot.hash for bot in before.bots}
    new_names = {bot.name for bot in now.bots}
    return {
        "joined": [bot for bot in now.bots if bot.name not in old_hashes],
        "changed": [bot for bot in now.bots if old_hashes.get(bot.name, bot.hash) != bot.hash],
        "left": [bot for bot in before.bots if bot.name not in new_names],
        "lacked a package that is now there": [bot for bot in now.bots if bot in lacked_a_package],
    }


def _changed_lengths(before: Schedule, now: Schedule) -> Iterator[str]:
    if before.seats == now.seats and before.deals != now.deals:
        yield f"games went from {before.games_per_match:,} to {now.games_per_match:,} a match"
    if before.matches_per_bot != now.matches_per_bot:
        yield f"matches per bot went from {before.matches_per_bot or 'all'} to {now.matches_per_bot or 'all'}"
