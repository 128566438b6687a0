"""What runs on a cluster's worker. Only bytes come and go, so the scheduler needn't understand them."""

import hashlib
from functools import cache
from pathlib import Path

import arena
from arena.entrants.bots import Bot
from arena.entrants.privacy import require_private
from arena.errors import ArenaError, SandboxUnavailable
from arena.referee.block import Block
from arena.sandbox.host import Host
from arena.sandbox.program import Program
from arena.sandbox.runtimes import missing_runtime
from arena.sandbox.self_test import require_working_sandbox
from arena.store.codec import unpack
from arena.workers.play import play_packed

_RUNS_REMEMBERED = 8  # A client that is killed never says that it has finished.
_programs_by_run: dict[str, dict[str, Program]] = {}


@cache
def build() -> str:
    """The version, and a digest of the code that decides games: two checkouts may differ under one version."""
    package = Path(arena.__file__).parent
    patterns = ["game/*.py", "referee/*.py", "sandbox/*.py", "protocol.py", "sdk.py"]
    patterns += ["store/codec.py", "store/packing.py", "store/tallies.py"]
    sources = b"".join(file.read_bytes() for pattern in patterns for file in sorted(package.glob(pattern)))
    return f"{arena.__version__}+{hashlib.sha256(sources).hexdigest()[:8]}"


def enlist(run: str, packed_programs: list[bytes], sandboxed: bool) -> str | None:
    """Take in a run's bots, or say why this worker can't play them."""
    programs = [unpack(packed, Program) for packed in packed_programs]
    if missing := next(filter(None, map(missing_runtime, programs)), None):
        return f"it lacks {missing}"
    try:
        if sandboxed:
            require_private([Bot("", program, "") for program in programs])
            require_working_sandbox(programs)
    except SandboxUnavailable as error:
        return f"it can't sandbox bots: {error.reason}"
    except ArenaError as error:
        return str(error)
    _programs_by_run[run] = {program.content_hash(): program for program in programs}
    for old in list(_programs_by_run)[:-_RUNS_REMEMBERED]:
        release(old)
    return None


def release(run: str) -> None:
    _programs_by_run.pop(run, None)


def play(run: str, packed_block: bytes) -> tuple[bytes, ...] | dict[str, str] | None:
    """The packed block; or which worker spoilt it, and why; or None if this worker has restarted and lost the bots."""
    if (programs := _programs_by_run.get(run)) is None:
        return None
    block = unpack(packed_block, Block)
    try:
        with Host(sandboxed=block.conditions.sandboxed) as host:
            return tuple(play_packed(block, programs, host))
    except (ArenaError, OSError) as error:
        from distributed import get_worker

        return {"worker": get_worker().address, "cause": str(error)}
