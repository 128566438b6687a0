"""Decides which block is played next. Only time decides that, never a result, and no order changes a game.

- Quick bots go before slow ones. Among equals, every match gets a block before any gets another.
- Under a deadline only the second rule holds, so that the standings are even whenever the run stops.
- When the league changes in mid-run, the oldest work gets half the time, so that uploads can't starve it.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence

from arena.league.paces import Paces
from arena.referee.block import Block, Identity
from arena.schedule.schedule import Match, Schedule

Rank = tuple[int, ...]  # Work of a lower rank is worth interrupting that of a higher one for.
ON_HOLD: Rank = (1,)  # No block of this rank, or above it, can be started.
_TURN_SECONDS = 20.0  # of each core, for newer work and then for the oldest


class Planner:
    def __init__(self, paces: Paces, time_allowed: float | None = None) -> None:
        self.games_left: Counter[Identity] = Counter()  # in blocks that haven't been taken
        self.blocks_left = 0
        self._paces, self._time_allowed = paces, time_allowed
        self._schedule: Schedule
        self._waiting: dict[Match, list[tuple[int, int]]] = {}  # the number and size of each block, the next last
        self._queue: list[tuple[Rank, Rank, int, Match]] = []
        self._queued_for: tuple[int, bool] | None = None
        self._plan_numbers: dict[str, int] = {}  # for each match, that of the plan in which it was first wanted
        self._plans = 0
        self._owed_to_the_oldest = 0.0
        self._is_repaying = False

    def plan(self, schedule: Schedule, wanted: Iterable[tuple[Match, list[tuple[int, int]]]]) -> None:
        self._schedule, self._plans, self._queued_for = schedule, self._plans + 1, None
        self._waiting = {match: sorted(blocks, reverse=True) for match, blocks in wanted if blocks}
        self._plan_numbers = {match.id: self._plan_numbers.get(match.id, self._plans) for match in schedule.matches}
        self.blocks_left = sum(map(len, self._waiting.values()))
        self.games_left = Counter()
        for match, blocks in self._waiting.items():
            self._count(match, sum(size for _, size in blocks))

    def peek(self) -> Block | None:
        if self._queued_for != (self._paces.changes, self._is_repaying):
            self._queued_for = self._paces.changes, self._is_repaying
            self._queue = sorted(self._entry(match, position) for position, match in enumerate(self._waiting))
        while self._queue and (entry := self._entry(self._queue[0][3], self._queue[0][2])) != self._queue[0]:
            heapq.heapreplace(self._queue, entry)  # It has turned out too long.
        match = self._queue[0][-1] if self._queue else None
        return self._schedule.block(match, *self._waiting[match][-1]) if match else None

    def take(self) -> None:
        """Remove the block that `peek` gave."""
        *_, position, match = heapq.heappop(self._queue)
        self._count(match, -self._waiting[match].pop()[1])
        self.blocks_left -= 1
        if self._waiting[match]:
            heapq.heappush(self._queue, self._entry(match, position))
        else:
            del self._waiting[match]

    def next_bots(self, most_matches: int = 300) -> list[Identity]:
        """In the order in which they would next play, as things stand."""
        matches = (entry[-1] for entry in heapq.nsmallest(most_matches, self._queue[: 8 * most_matches]))
        return [bot for match in matches for bot in self._bots(match)]

    def block_with(self, bots: set[Identity]) -> Block | None:
        """A waiting block with as many of these bots as can be had, but at least one. It isn't taken."""
        positions = {position for position, bot in enumerate(self._schedule.bots) if bot in bots}
        best, most = None, 0
        for match in self._waiting:
            if (count := len(positions.intersection(match.bots))) > most and not self._holds_up(
                self._bots(match), bots
            ):
                best, most = match, count
                if most == min(len(positions), self._schedule.seats):
                    break
        return self._schedule.block(best, *self._waiting[best][-1]) if best else None

    def rank(self, block: Block) -> Rank:
        return self._rank(block.match, block.bots, block.games)

    def is_too_long(self, bots: Sequence[Identity], games: int) -> bool:
        """Whether a slow bot keeps a block from fitting in all the time allowed. An estimate may be out by half."""
        if self._time_allowed is None or not self._paces.tier(bots):
            return False
        return self._paces.seconds_a_game(bots) * games > 2 * self._time_allowed

    def charge(self, running: Iterable[Block], waiting: Iterable[Block], seconds: float, cores: int) -> None:
        """These blocks have had `seconds` each, while those were kept waiting."""
        if self._plans == 1:
            return
        played = [self._plan_numbers[block.match] for block in running]
        others = [
            self._plan_numbers[each] for each in (*(block.match for block in waiting), *(m.id for m in self._waiting))
        ]
        oldest = min([*played, *others], default=0)
        if oldest not in others and not self._is_repaying:  # The oldest work has all the cores that it can use.
            self._owed_to_the_oldest = 0.0
        else:
            self._owed_to_the_oldest += sum(-seconds if number == oldest else seconds for number in played) / cores
        self._owed_to_the_oldest = min(max(self._owed_to_the_oldest, 0.0), _TURN_SECONDS)
        if self._owed_to_the_oldest in (0.0, _TURN_SECONDS):
            self._is_repaying = self._owed_to_the_oldest > 0

    def _rank(self, match: str, bots: tuple[Identity, ...], games: int) -> Rank:
        is_on_hold = not self._paces.suspects.isdisjoint(bots) or self.is_too_long(bots, games)
        tier = self._paces.tier(bots) if self._time_allowed is None else 0
        return int(is_on_hold), self._plan_numbers[match] if self._is_repaying else 0, tier

    def _entry(self, match: Match, position: int) -> tuple[Rank, Rank, int, Match]:
        number, size = self._waiting[match][-1]
        order = number, self._plan_numbers[match.id], _round_of(match, len(self._schedule.bots))
        return self._rank(match.id, self._bots(match), size * self._schedule.seats), order, position, match

    def _holds_up(self, table: tuple[Identity, ...], wanted: set[Identity]) -> bool:
        others = [bot for bot in table if bot not in wanted]
        return bool(others) and (self._paces.tier(others) > 0 or not self._paces.suspects.isdisjoint(others))

    def _bots(self, match: Match) -> tuple[Identity, ...]:
        return tuple(self._schedule.bots[bot] for bot in match.bots)

    def _count(self, match: Match, deals: int) -> None:
        for bot in self._bots(match):
            self.games_left[bot] += deals * self._schedule.seats


def _round_of(match: Match, bots: int) -> int:
    """By the circle method. At two seats each bot plays once in a round, so all have games early."""
    rounds = bots if bots % 2 else bots - 1
    return sum(bot if bot < rounds else match.bots[0] for bot in match.bots) % rounds
