"""What runs on a cluster's worker. Only bytes come and go, so the scheduler needn't understand them."""

import hashlib
import threading
from functools import cache
from pathlib import Path

import arena
from arena.errors import Abandoned, ArenaError, MachineNotReady, SandboxUnavailable
from arena.intake.bots import Bot
from arena.intake.ready import build_all, try_before_play
from arena.program import Program
from arena.referee.block import Conditions
from arena.sandbox.host import Host
from arena.sandbox.packages import find_packages
from arena.sandbox.runtimes import require_installed
from arena.store.codec import pack, unpack
from arena.workers.jobs import Job, JobOutcome, Spoilt, Stopped
from arena.workers.play import JobInPlay

# Whole packages, from this layer down, so that a new module is covered without being listed.
_PACKAGES = (
    "workers",
    "store",
    "schedule",
    "intake",
    "config",
    "referee",
    "ratings",
    "sandbox",
    "languages",
    "game",
)
_WORKERS_CODE = "[!.]*.py", *(f"{package}/**/[!.]*.py" for package in _PACKAGES)
_RUNS_REMEMBERED = 8  # A client that is killed never says that it has finished.
_in_play: dict[tuple[str, int], JobInPlay] = {}
_building = threading.Lock()
_programs_by_run: dict[str, dict[str, Program]] = {}


@cache
def build() -> str:
    """The version, and a digest of the code that decides games: two checkouts may differ under one version."""
    package = Path(arena.__file__).parent
    sources = b"".join(file.read_bytes() for pattern in _WORKERS_CODE for file in sorted(package.glob(pattern)))
    return f"{arena.__version__}+{hashlib.sha256(sources).hexdigest()[:8]}"


def enlist(run: str, packed_programs: list[bytes], packed_conditions: bytes, versions: dict[str, str]) -> str | None:
    """Take in a run's bots, or say why this worker can't play them. `versions` are those of the league's packages."""
    programs = {(program := unpack(packed, Program)).content_hash(): program for packed in packed_programs}
    conditions = unpack(packed_conditions, Conditions)
    try:
        for program in programs.values():
            require_installed(program, "a bot")
    except MachineNotReady as error:
        return f"it lacks {error.needed}"
    try:
        installed = find_packages(packages := max(program.packages for program in programs.values())).versions
        if other := [name for name in versions if installed.get(name, versions[name]) != versions[name]]:
            return f"it has {other[0]} {installed[other[0]]}, and the league plays with {versions[other[0]]}"
        try_before_play([Bot("", program, "") for program in programs.values()], conditions, packages)
    except SandboxUnavailable as error:
        return f"it can't sandbox bots: {error.reason}"
    except ArenaError as error:
        return str(error)
    _programs_by_run[run] = programs
    for old in list(_programs_by_run)[:-_RUNS_REMEMBERED]:
        release(old)
    return None


def release(run: str) -> None:
    _programs_by_run.pop(run, None)
    check_in(run, [job for each, job in list(_in_play) if each == run])


def do(run: str, packed_job: bytes) -> tuple[str, bytes] | None:
    """This worker's address and the packed outcome, or None if it has restarted and lost the bots."""
    from distributed import get_worker

    if (programs := _programs_by_run.get(run)) is None:
        return None
    job = unpack(packed_job, Job)
    outcome: JobOutcome
    sandboxed = job.block.conditions.sandboxed
    try:
        with _building:  # Only now, since `enlist` holds up all else that the worker does.
            programs |= build_all({bot.hash: programs[bot.hash] for bot in job.block.bots}, sandboxed)
        with Host(sandboxed=sandboxed) as host:
            in_play = _in_play[run, job.id] = JobInPlay(job, programs, host)
            outcome = in_play.do()
    except Abandoned:
        outcome = Stopped(job.id)
    except (ArenaError, OSError) as error:
        outcome = Spoilt(job.id, str(error))
    finally:
        _in_play.pop((run, job.id), None)
    return get_worker().address, pack(outcome)


def check_in(run: str, to_stop: list[int]) -> bytes:
    """Call off these jobs, and report the progress of the run's others."""
    progress = []
    for (each, job), in_play in list(_in_play.items()):
        if each == run and job in to_stop:
            in_play.host.abandon()
        elif each == run:
            progress.append(in_play.progress())
    return pack(progress)
