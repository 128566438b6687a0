"""What the benchmarks share."""

import contextlib
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

ARENA = str(Path(sys.executable).with_name("arena"))
BOTS = Path(__file__).with_name("bots")


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"Linux {platform.release()}, Python {platform.python_version()}"
    )


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="arena-benchmark-") as folder:
        yield Path(folder)


def write_league(file: Path, bots: Sequence[str | Path], **keys: Any) -> Path:
    """A seeded tournament file, in which one bot may be listed several times."""
    entries = [{"name": f"bot{number}", "path": str(bot)} for number, bot in enumerate(bots)]
    file.write_text(yaml.safe_dump({"bots": entries, "seed": "benchmark", **keys}))
    return file


def write_thinker(file: Path, think_ms: float, sleep_ms: float = 0, imports: str = "") -> Path:
    source = (BOTS / "thinker.py").read_text().replace("THINK_MS = 0.0", f"THINK_MS = {think_ms}")
    file.write_text(source.replace("SLEEP_MS = 0.0", f"SLEEP_MS = {sleep_ms}\n{imports}"))
    return file


def seconds_for(*command: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
