"""Schedules a final: every match, then more where a rank or a verdict is open. It verifies each block that it uses."""

from collections.abc import Collection, Sequence

from arena.contests.final.extra_games import Settling, blocks_for_open_ranks, regular_blocks, settle
from arena.contests.league.standings import as_past, compute_standings, leads_for_marks, told_apart
from arena.contests.runner import Runner
from arena.events import Notice
from arena.ratings.tally import Tally
from arena.referee.block import Block
from arena.store.finals import Final, FinalResult, Verdict
from arena.store.reader import StoredBlock
from arena.store.verify import verify_block
from arena.text import plural


class Stages:
    def __init__(self, final: Final, runner: Runner) -> None:
        self._final = final
        self._runner = runner
        self._used: dict[Block, StoredBlock] = {}
        self._last_purpose = ""

    def play(self, verified: Collection[str] = ()) -> FinalResult:
        """`verified` are the ids of matches that an earlier part of the final has verified."""
        schedule = self._final.schedule
        store = self._runner.writer
        self._use(regular_blocks(self._final), "every match")

        for_ranks = blocks_for_open_ranks(self._final, leads_for_marks(schedule, store.totals(schedule)))
        self._use(for_ranks, "more games for the ranks that are still open")
        totals = store.totals(schedule, [self._used[block] for block in for_ranks])
        standings = compute_standings(store, schedule, totals)
        apart = told_apart(schedule, totals, self._final.graded)

        verdicts = self._settle_verdicts()

        self._runner.report(Notice("Verifying every game."))
        for stored in self._used.values():
            if stored.match not in verified:
                verify_block(store, stored)
        games = sum(block.games for block in self._used)
        return FinalResult(as_past(standings, schedule), verdicts, games, apart)

    def _settle_verdicts(self) -> tuple[Verdict, ...]:
        """Advance all the open verdicts together, so that every core has work."""
        tests = self._tests_by_pair()
        wanted = {pair: next(test) for pair, test in tests.items()}
        verdicts = []
        while wanted:
            all_wanted = [block for blocks in wanted.values() for block in blocks]
            self._use(all_wanted, f"more games for {plural(len(wanted), 'open verdict')}")
            for pair, blocks in list(wanted.items()):
                try:
                    wanted[pair] = tests[pair].send([self._tally(block) for block in blocks])
                except StopIteration as end:
                    del wanted[pair]
                    if end.value:
                        verdicts.append(Verdict(*pair, *end.value))
        return tuple(verdicts)

    def _tests_by_pair(self) -> dict[tuple[int, int], Settling]:
        """Start a test of each graded bot against each baseline. Of identical bots, the first stands for all."""
        schedule = self._final.schedule
        tests = {}
        for bot in sorted({schedule.twins_of(graded)[0] for graded in self._final.graded}):
            for baseline in sorted(self._final.baselines):
                if baseline not in schedule.twins_of(bot):
                    tests[bot, baseline] = settle(self._final, bot, baseline)
        return tests

    def _use(self, blocks: Sequence[Block], purpose: str) -> None:
        """Let the result rest on these blocks, and play those that aren't stored."""
        new = [block for block in blocks if block not in self._used]
        if unplayed := self._runner.unplayed(new):
            if purpose != self._last_purpose:
                self._runner.report(Notice(f"Playing {purpose}."))
                self._last_purpose = purpose
            self._runner.play(unplayed)
        for block in new:
            self._used[block] = self._runner.stored(block)

    def _tally(self, block: Block) -> Tally:
        totals = self._runner.writer.block_totals(self._used[block])
        return Tally(*(part[0] for part in totals.tally))
