"""Workers that play no games, on a clock of their own, so that hours of planning are tested in moments."""

from types import SimpleNamespace

from arena.contests.league.backlog import in_rounds
from arena.engine import dispatch
from arena.engine.dispatch import Dispatcher
from arena.engine.paces import Paces, moves_a_game
from arena.engine.queue import BlockQueue
from arena.game import Rules
from arena.referee.block import Conditions, Identity, Limits
from arena.referee.records import Pace, StartFailure
from arena.schedule.schedule import make_schedule
from arena.workers.jobs import Played, Progress, Tried

MOVES = moves_a_game(2, 5) / 2
HANGS = None


class Simulation:
    """`bots` gives each name's seconds a move. `finished` gains the time, names and number of each block."""

    def __init__(self, monkeypatch, bots, *, slots=1, games=400, max_time=None):
        self.now, self.slots, self.cores = 0.0, slots, slots
        self.finished, self.events, self.stopped, self.most_paused = [], [], [], 0
        self._jobs, self._paused, self._games, self._deadline = {}, set(), games, max_time
        monkeypatch.setattr(dispatch, "time", SimpleNamespace(monotonic=lambda: self.now))
        monkeypatch.setattr(dispatch, "join_legs", lambda block, legs: None)
        paces = Paces(2, 5, 100)
        self._dispatcher = Dispatcher(self, BlockQueue(paces, max_time), paces, self.events.append, max_time)
        self._stored = set()
        self.change(bots)

    def change(self, bots, **versions):
        self._bots = bots
        lineup = tuple(Identity(name, f"{name} {versions.get(name)}") for name in sorted(bots))
        unset = dict.fromkeys(["matches_per_bot", "anchor", "deadline"])
        league = SimpleNamespace(name="", seats=2, deals=self._games // 2, packages=(), **unset)
        schedule = make_schedule(league, lineup, Conditions("seed", Rules(), Limits(), True), "fixed", [])
        sizes = list(schedule.block_sizes())
        unplayed = {
            match: [each for each in sizes if (match.id, each[0]) not in self._stored] for match in schedule.matches
        }
        self._dispatcher.replan(in_rounds(schedule, unplayed.items()))

    def play(self, seconds=1e9):
        until = min(self.now + seconds, self._deadline or 1e9)
        while self.now < until and (finished := self._dispatcher.step()) is not None:
            for block, _ in finished:
                assert (block.match, block.number) not in self._stored
                self._stored.add((block.match, block.number))
                self.finished.append((self.now, {bot.name for bot in block.bots}, block.number))
        return self

    def last_finish(self, among):
        return max(time for time, names, _ in self.finished if names <= set(among))

    def start(self, job):
        self._jobs[job.id] = job, 0.0
        assert len(self._jobs) - len(self._paused) <= self.slots

    def stop(self, job):
        self.stopped.append(self._jobs.pop(job.id))
        self._paused.discard(job.id)

    def pause(self, job):
        self._paused.add(job.id)
        self.most_paused = max(self.most_paused, len(self._paused))
        return True

    def resume(self, job):
        self._paused.remove(job.id)

    def wait(self, seconds):
        running = [(job, spent) for job, spent in self._jobs.values() if job.id not in self._paused]
        # A real worker reports five times a second. Once a job has run for long, so many reports tell nothing new.
        step = min(min(self._length(job) - spent, 0.2 if spent < 5 else 2) for job, spent in running)
        self.now += step
        return [self._advance(job, spent + step) for job, spent in running]

    def _pace(self, job, bot):
        return 0 if bot.hash in job.known_failures else self._bots[bot.name]

    def _length(self, job):
        paces = [self._pace(job, bot) for bot in job.block.bots]
        if HANGS in paces:
            return 24 if job.trial_of is not None else 60 * len(job.legs)
        return job.block.size * len(job.legs) * MOVES * (sum(paces) + 1e-4)

    def _advance(self, job, spent):
        self._jobs[job.id] = job, spent
        paces, share = [self._pace(job, bot) for bot in job.block.bots], spent / self._length(job)
        games = share * job.block.size * len(job.legs)
        moves = 0 if HANGS in paces else games * MOVES
        seen = [
            Pace(1, 0, 0, 0, spent, 0) if pace is HANGS else Pace(1, int(games), int(moves), 1, 0.005, moves * pace)
            for pace in paces
        ]
        progress = Progress(job.id, int(games), spent, seen)
        if share < 1 - 1e-9:
            return progress
        del self._jobs[job.id]
        if job.trial_of is not None:
            return Tried(job.id, StartFailure("timeout", "it hangs"))
        return Played(progress, (b"", b"", b""))
