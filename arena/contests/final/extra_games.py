"""Decides where a final needs more games. That follows from its games alone, so a stopped final goes on exactly."""

import itertools
import math
import random
from collections.abc import Collection, Generator, Iterator, Sequence

import numpy as np

from arena.game.dice import derive
from arena.ratings.apart import CLEAR_LEAD
from arena.ratings.elo import Z95
from arena.ratings.head_to_head import HeadToHead
from arena.ratings.share import Share
from arena.ratings.tally import Floats, Tally
from arena.referee.block import BLOCK_DEALS, Block, Identity, match_key
from arena.store.finals import Final

MOST_GAMES = 16_000  # for one verdict. That settles a bot at 53% more than nine times in ten.
_GROWTH = 0.25  # of its games so far, which a verdict that is still open adds before the next look
_OPEN_MARK = 0.01  # Rank points are open if the ties in doubt are worth more than this share of the mark.

Settling = Generator[list[Block], Sequence[Tally], Share | None]


def regular_blocks(final: Final) -> list[Block]:
    schedule = final.schedule
    return [schedule.block(match, *each) for match in schedule.matches for each in schedule.block_sizes()]


def blocks_for_open_ranks(final: Final, leads: Floats) -> list[Block]:
    """Play again the matches of each entry whose rank points are open: on other dice, it might have other ties."""
    worth_of_a_tie = final.rank_weight / 2 / max(len(final.field) - 1, 1)
    is_in_doubt = abs(abs(leads[:, list(final.field)]) - CLEAR_LEAD) < Z95
    at_stake = worth_of_a_tie * is_in_doubt.sum(axis=1)
    unsettled = {bot for bot in final.graded if bot in final.field and at_stake[bot] > _OPEN_MARK}
    return second_blocks(final, unsettled)


def settle(final: Final, bot: int, baseline: int) -> Settling:
    """Yields the blocks that it wants, and is sent their tallies, until the verdict is clear or the cap is reached."""
    schedule = final.schedule
    position = {each: index for index, each in enumerate(schedule.bots)}
    wanted = _shared_blocks(final, bot, baseline)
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


def second_blocks(final: Final, bots: Collection[int]) -> list[Block]:
    """List the blocks that play each match of these bots a second time."""
    schedule = final.schedule
    first = _blocks_a_match(final)
    players = set(bots)
    matches = [match for match in schedule.matches if not players.isdisjoint(match.bots)]
    return [schedule.block(match, first + number, size) for match in matches for number, size in schedule.block_sizes()]


def blocks_of_a_verdict(final: Final, bot: int, baseline: int) -> Iterator[Block]:
    """Yield the two bots' regular blocks, and then without end those that `settle` adds."""
    yield from _shared_blocks(final, bot, baseline)
    for step in itertools.count():
        yield _extra_block(final, bot, baseline, step)


def _shared_blocks(final: Final, bot: int, baseline: int) -> list[Block]:
    schedule = final.schedule
    shared = [match for match in schedule.matches if bot in match.bots and baseline in match.bots]
    return [schedule.block(match, number, size) for match in shared for number, size in schedule.block_sizes()]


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
    return HeadToHead(len(position), np.array(list(by_table)), stacked).share(bot, rival)


def _blocks_a_match(final: Final) -> int:
    return math.ceil(final.schedule.deals / BLOCK_DEALS)
