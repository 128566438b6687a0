"""Lets a command see the checks that are due to their end, whether or not a server is at them too."""

from collections.abc import Collection

from arena.errors import ArenaError, SandboxUnavailable
from arena.events import Counted, Listener
from arena.jobs import queue
from arena.jobs.runner import Ending, Runner, in_this_process
from arena.jobs.tasks import Means, is_the_machines_fault
from arena.league import OpenLeague


def finish_checks(
    league: OpenLeague, means: Means, listener: Listener, only: Collection[int] | None = None
) -> dict[int, str]:
    """Try each check that is due once, or `only` those of these hand-ins. Returns what stopped any, by hand-in.

    A failure that would strike every check, such as a full disk, is raised. The rest then stay in the queue.
    """
    queue.add_due_checks(league)
    jobs = {
        hand_in: job for hand_in, job in queue.open_checks(league.register).items() if only is None or hand_in in only
    }
    if not jobs:
        return {}
    queue.stop_waiting(league.register, jobs.values())
    to_do = {job.id: hand_in for hand_in, job in jobs.items()}
    problems: dict[int, str] = {}
    fatal: list[Exception] = []

    def note(ending: Ending) -> None:
        hand_in = to_do.pop(ending.job.id)
        error = ending.error
        if error and (is_the_machines_fault(error) or isinstance(error, SandboxUnavailable)):
            fatal.append(error)
            runner.stop()
        elif error:
            problems[hand_in] = str(error) if isinstance(error, ArenaError) else f"Arena failed unexpectedly: {error!r}"
        listener(Counted("submissions checked", len(jobs) - len(to_do), len(jobs)))

    runner = Runner(
        league.paths,
        in_this_process(league.paths),
        means,
        on_ending=note,
        takes=lambda job, _: job.id in to_do,
    )
    listener(Counted("submissions checked", 0, len(jobs)))
    runner.drain()
    if fatal:
        raise fatal[0]
    return problems
