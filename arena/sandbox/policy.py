"""What a sandboxed program may read, and the environment and resource limits that it gets."""

import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arena.errors import SandboxUnavailable
from arena.sandbox.program import Program
from arena.sandbox.runtimes import SYSTEM_PATH, find_runtime, runtime_name

MAX_THREADS = 64
MEGABYTE = 1 << 20

ENVIRONMENT = {
    "PATH": SYSTEM_PATH,
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",  # so that the order of a set of strings is reproducible
    "MALLOC_ARENA_MAX": "1",  # glibc would reserve 64 MB of addresses for each thread
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}

_LIBRARIES = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo"]
_DEVICES = ["/dev/urandom", "/dev/random"]
_PROGRAMS = ["/bin", "/usr/bin"]
_RUNTIME_DATA = [
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/usr/share/crypto-policies",
    *(f"/usr/share/{name}" for name in ("nodejs", "java", "javazi-1.8", "perl", "perl5", "lua")),
]


def readable_paths(program: Program) -> list[str]:
    """The files and trees that the program can read, apart from its own."""
    return _python_paths() if program.is_python else _native_paths(runtime_name(program))


@cache
def _python_paths() -> list[str]:
    # Installed packages may lie inside the standard library's folder, so that is granted piece by piece.
    paths = [entry for entry in standard_library().iterdir() if entry.name not in ("site-packages", "dist-packages")]
    paths.append(Path(sysconfig.get_config_var("DESTSHARED") or standard_library() / "lib-dynload"))
    paths += Path(sys.base_prefix, "lib").glob("*.so*")
    if numpy := numpy_folder():
        paths += [numpy, numpy.with_name("numpy.libs")]
    return _existing([*_LIBRARIES, *_DEVICES, *paths])


@cache
def _native_paths(runtime: str | None) -> list[str]:
    paths: list[str | Path] = [*_LIBRARIES, *_DEVICES, *_PROGRAMS, *_RUNTIME_DATA, *Path("/etc").glob("java*")]
    paths += Path("/usr/local/lib").glob("*.so*")
    if executable := find_runtime(runtime) if runtime else None:
        home = executable.parent.parent
        paths += [executable, *(home / "lib").glob("*.so*")]
        if (home / "release").is_file():  # a Java installation
            paths += [home / "lib", home / "conf", home / "jre", home / "release"]
    return _existing(paths)


def _existing(paths: Iterable[str | Path]) -> list[str]:
    """Without links, and without what another path already covers."""
    kept: list[str] = []
    for real in sorted({os.path.realpath(path) + "/" for path in paths if os.access(path, os.F_OK)}):
        if not kept or not real.startswith(kept[-1]):
            kept.append(real)
    return [path.removesuffix("/") for path in kept]


def standard_library() -> Path:
    return Path(os.__file__).parent


@cache
def numpy_folder() -> Path | None:
    spec = importlib.util.find_spec("numpy")
    return Path(spec.origin).parent if spec and spec.origin else None


def refuse_exposed(secrets: Iterable[Path], programs: Iterable[Program]) -> None:
    """Refuse to play if any of these paths lies where one of the programs could read it."""
    trees = {Path(tree) for tree in {tree for program in programs for tree in readable_paths(program)}}
    for secret in secrets:
        real = Path(os.path.realpath(secret))
        if exposed := trees.intersection([real, *real.parents]):
            raise SandboxUnavailable(f"{secret} lies under {min(exposed)}, which bots can read; move it elsewhere")


def native_environment(program: Program, memory_mb: int) -> dict[str, str]:
    environment = dict(ENVIRONMENT)
    name = runtime_name(program)
    if name and (executable := find_runtime(name)):
        environment["PATH"] += f":{executable.parent}"  # for a #! line that goes through `env`
    # Java sizes its heap and its thread pools by the whole machine, and writes a file of statistics.
    environment["JAVA_TOOL_OPTIONS"] = (
        f"-XX:MaxRAM={memory_mb}m -XX:MaxRAMPercentage=70 -XX:ActiveProcessorCount=1 -XX:+UseSerialGC "
        "-XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable"
    )
    return environment


def resource_limits(program: Program, memory_mb: int) -> dict[str, int]:
    """Backstops that hold between two looks at the resident memory, which is what the limit is about.

    They leave room for addresses that are reserved and never used, such as threads' stacks.
    """
    limits = {
        "RLIMIT_DATA": (memory_mb + 256) * MEGABYTE,
        "RLIMIT_STACK": 8 * MEGABYTE,
        "RLIMIT_NOFILE": 128,
        "RLIMIT_CORE": 0,
        "RLIMIT_MEMLOCK": 0,
        "RLIMIT_SIGPENDING": 1024,
    }
    if program.is_python:  # node and Java reserve gigabytes of addresses
        limits["RLIMIT_AS"] = (memory_mb + 512) * MEGABYTE
    return limits
