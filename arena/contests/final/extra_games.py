"""Decides where a final needs more games. That follows from its games alone, so a stopped final goes on exactly."""

import math
import random
from collections.abc import Generator, Sequence

import numpy as np

from arena.contests.league.standings import Standings, seating_of
from arena.game.dice import derive
from arena.ratings.head_to_head import HeadToHead
from arena.ratings.share import Share
from arena.ratings.tally import Tally
from arena.referee.block import BLOCK_DEALS, Block, Identity, match_key
from arena.store.finals import Final

MOST_GAMES = 16_000  # for one verdict. That settles a bot at 53% more than nine times in ten.
_GROWTH = 0.25  # of its games so far, which a verdict that is still open adds before the next look
_OPEN_MARK = 0.05  # A rank is open if the doubt about it is worth more than this share of the mark.

Settling = Generator[list[Block], Sequence[Tally], Share | None]


def regular_blocks(final: Final) -> list[Block]:
    schedule = final.schedule
    return [schedule.block(match, *each) for match in schedule.matches for each in schedule.block_sizes()]


def blocks_for_open_ranks(final: Final, standings: Standings) -> list[Block]:
    """The matches of each entry whose rank is open are played a second time."""
    schedule, first = final.schedule, _blocks_a_match(final)
    rows = {row.name: row for row in standings.bots if row.rated}

    def is_open(bot: int) -> bool:
        row, twins = rows.get(schedule.bots[bot].name), len(schedule.twins_of(bot)) - 1
        doubt = (row.worst_rank - row.best_rank - twins) / max(len(rows) - 1, 1) if row else 0
        return doubt * final.rank_weight > _OPEN_MARK

    unsettled = set(filter(is_open, final.graded))
    matches = [match for match in schedule.matches if not unsettled.isdisjoint(match.bots)]
    return [schedule.block(match, first + number, size) for match in matches for number, size in schedule.block_sizes()]


def settle(final: Final, bot: int, baseline: int) -> Settling:
    """Yields the blocks that it wants, and is sent their tallies, until the verdict is clear or the cap is reached."""
    schedule = final.schedule
    position = {each: index for index, each in enumerate(schedule.bots)}
    shared = [match for match in schedule.matches if bot in match.bots and baseline in match.bots]
    wanted = [schedule.block(match, *each) for match in shared for each in schedule.block_sizes()]
    blocks: list[Block] = []
    tallies: list[Tally] = []
    extra, block_games = 0, BLOCK_DEALS * schedule.seats
    while True:
        tallies += yield wanted
        blocks += wanted
        share = _share(blocks, tallies, position, bot, baseline) if blocks else None
        games = sum(block.games for block in blocks)
        room = (final.most_games - games) // block_games
        if room <= 0 or (share and (share.low > 0.5 or share.high < 0.5)) or (extra and not share):
            return share
        more = min(room, max(1, math.ceil(games * _GROWTH / block_games)))
        wanted = [_extra_block(final, bot, baseline, extra + step) for step in range(more)]
        extra += more


def _extra_block(final: Final, bot: int, baseline: int, step: int) -> Block:
    """At more than two seats the others are drawn afresh for each. It counts for the verdict, and not for a rating."""
    schedule = final.schedule
    seed = derive(match_key(schedule.conditions, ()), f"extra {bot} {baseline}", step)
    others = [each for each in range(len(schedule.bots)) if each not in (bot, baseline)]
    table = sorted([bot, baseline, *random.Random(seed).sample(others, schedule.seats - 2)])
    number = 2 * _blocks_a_match(final) + step
    return Block(schedule.conditions, tuple(schedule.bots[each] for each in table), number, BLOCK_DEALS)


def _share(
    blocks: list[Block], tallies: list[Tally], position: dict[Identity, int], bot: int, rival: int
) -> Share | None:
    by_table: dict[tuple[int, ...], Tally] = {}
    for block, tally in zip(blocks, tallies, strict=True):
        table = tuple(position[each] for each in block.bots)
        by_table[table] = by_table[table].plus(tally) if table in by_table else tally
    stacked = Tally(*map(np.array, zip(*by_table.values(), strict=True)))
    seating = seating_of(blocks[0].seats, blocks[0].conditions.dice_version, stacked.rated[:, 1].astype(np.int64))
    return HeadToHead(len(position), np.array(list(by_table)), stacked, seating).share(bot, rival)


def _blocks_a_match(final: Final) -> int:
    return math.ceil(final.schedule.deals / BLOCK_DEALS)
