"""How long each bot takes, learnt as a run goes, and so how long a block or the rest of a league will."""

import bisect
from collections import deque
from collections.abc import Iterable, Mapping

from arena.events import BotCost
from arena.game.odds import moves_a_game
from arena.referee.block import Block, Identity
from arena.referee.records import Notes, Pace
from arena.workers.jobs import Progress

# A bot that takes longer than one of these a move waits for all the bots that don't.
SLOW_SECONDS_A_MOVE = (0.003, 0.03, 0.3)
REFEREE_SECONDS_A_MOVE = 50e-6  # until it has been measured

# One long pause must not make a bot slow, yet finding out many slow bots must not hold up the others for long.
_SECONDS_FOR_FINDING_OUT = 6.0
_LEAST_PATIENCE = 0.25
_MOST_JOBS_REMEMBERED = 50


class Paces:
    def __init__(self, seats: int, dice: int, games_a_leg: int) -> None:
        self.changes = 0  # goes up whenever a bot moves to another tier, or is suspected or cleared
        self.suspects: set[Identity] = set()  # They have taken long to start, and never yet started.
        self._moves_a_game = moves_a_game(seats, dice) / seats
        self.seats, self.games_a_leg = seats, games_a_leg
        self._past: dict[Identity, Pace] = {}
        self._now: dict[Identity, dict[int, Pace]] = {}  # by the job that is under way
        self._under_way: dict[int, Progress] = {}  # by the job
        self._lately: deque[Progress] = deque(maxlen=_MOST_JOBS_REMEMBERED)  # the last jobs that are over
        self._tiers: dict[Identity, int] = {}
        self._tried: set[Identity] = set()
        self._seconds_finding_out = 0.0
        self._referee = Pace(games=100, move_seconds=100 * moves_a_game(seats, dice) * REFEREE_SECONDS_A_MOVE)

    def remember(self, bot: Identity, games_a_leg: int, legs: Iterable[Notes]) -> None:
        """Start from the stored notes of an earlier run. Those of a bot that never moved say nothing of its time."""
        for each in legs:
            if each.moves:
                seconds = (each.cpu_ns + each.asleep_ns) / 1e9
                pace = Pace(1, games_a_leg, each.moves, 1, each.start_ns / 1e9, seconds)
                self._past[bot] = self._past.get(bot, Pace()) + pace
                self._judge(bot)

    def liken(self, bot: Identity, known: Identity) -> None:
        """Expect it to be as quick as one that has played, as the same program with other params will be."""
        self._past.setdefault(bot, self._pace(known))

    def observe(self, block: Block, progress: Progress) -> None:
        self._under_way[progress.job] = progress
        for bot, pace in zip(block.bots, progress.paces, strict=True):
            self._now.setdefault(bot, {})[progress.job] = pace
            self._judge(bot)

    def conclude(self, block: Block, progress: Progress) -> None:
        """The job is over, finished or not. This is its last progress."""
        self.observe(block, progress)
        for bot in block.bots:
            self._past[bot] = self._past.get(bot, Pace()) + self._now[bot].pop(progress.job)
        self._lately.append(self._under_way.pop(progress.job))
        if progress.games >= self.games_a_leg:
            bots_own = sum(each.start_seconds + each.move_seconds for each in progress.paces)
            self._referee += Pace(games=progress.games, move_seconds=max(0.0, progress.seconds - bots_own))

    def settle_start(self, bot: Identity, *, can_start: bool) -> None:
        self._tried.add(bot)
        self.suspects.discard(bot)
        if not can_start:  # It is never started again, so it takes no time.
            self._past[bot], self._tiers[bot] = Pace(), 0
        self.changes += 1

    def is_measured(self, bot: Identity) -> bool:
        pace = self._pace(bot)
        return pace.moves > 0 or pace.move_seconds > _LEAST_PATIENCE or bot in self._tried or bot in self.suspects

    def tier(self, bots: Iterable[Identity]) -> int:
        """0 for quick bots, and for those not yet known to be slow."""
        return max(self._tiers.get(bot, 0) for bot in bots)

    def seconds_a_game(self, bots: Iterable[Identity]) -> float:
        return self._referee.move_seconds / self._referee.games + sum(map(self._own_seconds_a_game, bots))

    def seconds_left(self, games_left: Mapping[Identity, int]) -> float:
        """Of one core. Bots that haven't been measured are taken to be like the middle one of those that have."""
        slowdown = self.slowdown()
        known = {bot: self._own_seconds_a_game(bot, slowdown) for bot in games_left if self.is_measured(bot)}
        usual = sorted(known.values())[(len(known) - 1) // 2] if known else 0.0
        referee = slowdown * self.seconds_a_game([]) / self.seats
        return sum(games * (referee + known.get(bot, usual)) for bot, games in games_left.items())

    def seconds_watched(self) -> float:
        """Return the time on the wall's clock that the latest jobs have taken."""
        return sum(progress.seconds for progress in self._latest())

    def slowdown(self) -> float:
        """Return how many times longer the latest games took than their paces explain, which is 1 on an idle machine.

        A bot's pace is its CPU time and its sleep, so it leaves out the wait for a core on a busy machine. Starts
        are timed by the wall's clock, and so need no such allowance.
        """
        explained = _LEAST_PATIENCE / 10  # so that the first moments of play say little
        taken = explained
        for progress in self._latest():
            explained += progress.games * self.seconds_a_game([]) + sum(pace.move_seconds for pace in progress.paces)
            taken += progress.seconds - sum(pace.start_seconds for pace in progress.paces)
        return max(1.0, taken / explained)

    def _latest(self) -> list[Progress]:
        return [*self._lately, *self._under_way.values()]

    def costs(self, games_left: Mapping[Identity, int]) -> list[BotCost]:
        """In the time of one core, the dearest first."""
        costs = []
        slowdown = self.slowdown()
        for bot, games in games_left.items():
            pace = self._pace(bot)
            seconds = games * self._own_seconds_a_game(bot, slowdown)
            a_start = pace.start_seconds / max(pace.legs, 1)
            is_mostly_starts = games * a_start / self.games_a_leg > seconds / 2
            a_move = pace.move_seconds / (pace.moves or 1)
            costs.append(BotCost(bot.name, bot.key, seconds, a_move, a_start if is_mostly_starts else None))
        return sorted(costs, key=lambda cost: -cost.seconds)

    def _pace(self, bot: Identity) -> Pace:
        return sum(self._now.get(bot, {}).values(), self._past.get(bot, Pace()))

    def _own_seconds_a_game(self, bot: Identity, slowdown: float = 1.0) -> float:
        pace = self._pace(bot)
        # Before a game has ended, its moves say how much of one has been played.
        games = pace.games if pace.games >= 3 else max(pace.games, max(pace.moves, 1) / self._moves_a_game)
        return slowdown * pace.move_seconds / games + pace.start_seconds / max(pace.legs, 1) / self.games_a_leg

    def _judge(self, bot: Identity) -> None:
        pace = self._pace(bot)
        seconds = pace.start_seconds + pace.move_seconds
        was = self._tiers.get(bot, 0), bot in self.suspects
        if was == (0, False) and seconds < max(
            _LEAST_PATIENCE, (_SECONDS_FOR_FINDING_OUT - self._seconds_finding_out) / 4
        ):
            return
        self._tiers[bot] = bisect.bisect(SLOW_SECONDS_A_MOVE, self._own_seconds_a_game(bot) / self._moves_a_game)
        # One that fails at once costs so little that it may as well be started in every leg.
        if not pace.starts and bot not in self._tried and pace.start_seconds / max(pace.legs, 1) >= _LEAST_PATIENCE:
            self.suspects.add(bot)
        if was != (self._tiers[bot], bot in self.suspects):
            self.changes += 1
            self._seconds_finding_out += min(seconds, 2.0) if was == (0, False) else 0
