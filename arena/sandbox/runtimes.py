"""Finds what runs a program on this machine."""

import os
import shutil
from pathlib import Path

from arena.sandbox.program import Program

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
# Version managers keep these under the home folder. Anything else must be a system program: a runtime is readable
# inside the sandbox, and a bot must not be able to name one of the organiser's own scripts.
PERSONAL_RUNTIMES = ("node", "java")


def find_runtime(name: str) -> Path | None:
    """The real file behind a runtime's name, or behind its path in a system folder."""
    if "/" in name and str(Path(name).parent) not in SYSTEM_PATH.split(":"):
        return None
    found = shutil.which(name, path=None if name in PERSONAL_RUNTIMES else SYSTEM_PATH)
    return Path(os.path.realpath(found)) if found else None


def interpreter_named_by(script: bytes) -> str | None:
    """What a script's #! line asks for, looking through `env`."""
    if not script.startswith(b"#!"):
        return None
    words = script[2:256].split(b"\n")[0].decode(errors="replace").replace("\0", " ").split()
    if words and Path(words[0]).name == "env":
        words = [word for word in words[1:] if not word.startswith("-") and "=" not in word]
    return words[0] if words else None


def runtime_name(program: Program) -> str | None:
    """The outside program that this one needs, if any."""
    first = program.command[0]
    if program.is_python:
        return None
    if not first.startswith("./"):
        return first
    return interpreter_named_by(next(file.data for file in program.files if file.path == first[2:]))


def missing_runtime(program: Program) -> str | None:
    name = runtime_name(program)
    return name if name and not find_runtime(name) else None
