"""Plays a final: every match, then more where a rank or a verdict is open. It verifies each block that it rests on."""

from collections.abc import Callable, Sequence

from arena.contests.final.extra_games import blocks_for_open_ranks, regular_blocks, settle
from arena.contests.league.standings import as_past, compute_standings
from arena.engine.engine import Engine
from arena.engine.queue import by_match
from arena.ratings.tally import Tally
from arena.referee.block import Block
from arena.store.finals import Final, FinalResult, Verdict
from arena.store.reader import StoredBlock
from arena.store.verify import verify_block
from arena.store.writer import Writer
from arena.text import plural


class Stages:
    def __init__(self, final: Final, engine: Engine, writer: Writer, say: Callable[[str], None]) -> None:
        self._final, self._engine, self._writer, self._say = final, engine, writer, say
        self._used: dict[Block, StoredBlock] = {}
        self._last_said = ""

    def play(self) -> FinalResult:
        schedule, writer = self._final.schedule, self._writer
        self._have(regular_blocks(self._final), "every match")
        again = blocks_for_open_ranks(self._final, compute_standings(writer, schedule))
        self._have(again, "more games for the ranks that are still open")
        standings = compute_standings(writer, schedule, writer.totals(schedule, [self._used[each] for each in again]))
        verdicts = self._settle_verdicts()
        self._say("Verifying every game.")
        for stored in self._used.values():
            verify_block(writer, stored)
        return FinalResult(as_past(standings, schedule), verdicts, sum(block.games for block in self._used))

    def _settle_verdicts(self) -> tuple[Verdict, ...]:
        final, schedule = self._final, self._final.schedule
        pairs = {(schedule.twins_of(bot)[0], each) for bot in final.graded for each in final.baselines}
        tests = {pair: settle(final, *pair) for pair in sorted(pairs) if pair[1] not in schedule.twins_of(pair[0])}
        wanted, verdicts = {pair: next(test) for pair, test in tests.items()}, []
        while wanted:
            why = f"more games for {plural(len(wanted), 'open verdict')}"
            self._have([block for blocks in wanted.values() for block in blocks], why)
            for pair, blocks in list(wanted.items()):
                try:
                    wanted[pair] = tests[pair].send([self._tally(block) for block in blocks])
                except StopIteration as end:
                    del wanted[pair]
                    verdicts += [Verdict(*pair, *end.value)] if end.value else []
        return tuple(verdicts)

    def _have(self, blocks: Sequence[Block], why: str) -> None:
        """Plays those that aren't stored."""
        blocks = [block for block in dict.fromkeys(blocks) if block not in self._used]
        if unplayed := [block for block in blocks if not self._writer.find_block(block)]:
            if why != self._last_said:
                self._say(f"Playing {why}.")
                self._last_said = why
            self._engine.want(by_match(unplayed))
            while self._engine.step(self._writer.add_blocks):
                pass
            self._engine.raise_if_set_aside()
        for block in blocks:
            stored = self._writer.find_block(block)
            assert stored
            self._used[block] = stored

    def _tally(self, block: Block) -> Tally:
        return Tally(*(part[0] for part in self._writer.block_totals(self._used[block]).tally))
