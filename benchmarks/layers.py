"""Where the time of a move goes: the same block on one core, with one more part of Arena at each step."""

import time
from collections.abc import Callable
from statistics import median
from unittest import mock

from arena.game import Rules
from arena.intake.bots import load_bot
from arena.referee.block import Block, Conditions, Limits
from arena.referee.play import play_block
from arena.sandbox.host import Host
from arena.sandbox.process import Process
from arena.store.packing import pack_block
from benchmarks.common import BOTS, on_one_core
from benchmarks.speed import bare_pipe_rate


def main() -> None:
    bots = [load_bot(BOTS / "trivial_raw.py", name) for name in "ab"]
    programs = {bot.identity.hash: bot.program for bot in bots}
    block = Block(Conditions("benchmark", Rules(), Limits(), True), tuple(bot.identity for bot in bots), 0, 100)
    with on_one_core(), Host(sandboxed=True) as host:
        with mock.patch.object(Process, "ask", autospec=True, side_effect=Process.ask) as ask:
            pack_block(block, *play_block(block, programs, host))
        asked = list(dict.fromkeys(call.args[0] for call in ask.call_args_list))
        traffic = [(asked.index(call.args[0]), call.args[1]) for call in ask.call_args_list]

        def start_all() -> list[Process]:
            return [host.start(bots[0].program, 10_000, 512) for _ in asked]

        def replay(processes: list[Process]) -> None:
            for number, message in traffic:
                processes[number].ask(message)

        def replay_afresh() -> None:
            processes = start_all()
            replay(processes)
            for process in processes:
                process.end()

        def microseconds(work: Callable[[], object]) -> float:
            started = time.perf_counter()
            work()
            return (time.perf_counter() - started) / len(traffic) * 1e6

        def each_layer() -> list[float]:
            running = start_all()
            replay(running)
            warm = microseconds(lambda: replay(running))
            for process in running:
                process.end()
            whole = microseconds(lambda: pack_block(block, *play_block(block, programs, host)))
            return [1e6 / bare_pipe_rate(20_000), warm, microseconds(replay_afresh), whole]

        times = zip(*(each_layer() for _ in range(15)), strict=True)
    layers = ["a bare pipe", "real lines, the sandbox and the clocks", "fresh processes", "the referee and the records"]
    for layer, column in zip(layers, times, strict=True):
        print(f"{layer}: {median(column):.1f} microseconds a move")


if __name__ == "__main__":
    main()
