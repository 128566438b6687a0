"""Finds what runs a program on this machine."""

import os
import shutil
from pathlib import Path

from arena.errors import MachineNotReady
from arena.sandbox.program import Language, Program

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
# Version managers keep these under the home folder. Anything else must be a system program: a runtime is readable
# inside the sandbox, and a bot must not be able to name one of the organiser's own scripts.
PERSONAL_RUNTIMES = ("node", "java")
COMPILERS: dict[Language, str] = {"C": "cc", "C++": "c++", "Rust": "rustc", "Go": "go", "Java": "javac"}

_DEBIAN_PACKAGES = {
    "cc": "gcc libc6-dev",
    "c++": "g++",
    "rustc": "rustc",
    "go": "golang-go",
    "javac": "default-jdk-headless",
    "java": "default-jre-headless",
    "node": "nodejs",
}


def find_runtime(name: str) -> Path | None:
    """The real file behind a runtime's name, or behind its path in a system folder."""
    if "/" in name and str(Path(name).parent) not in SYSTEM_PATH.split(":"):
        return None
    found = shutil.which(name, path=None if name in PERSONAL_RUNTIMES else SYSTEM_PATH)
    return Path(os.path.realpath(found)) if found else None


def find_compiler(language: Language) -> Path | None:
    """No bot can choose a compiler, so all but the system's own may come from a version manager."""
    name = COMPILERS[language]
    if language == "Java" and (java := find_runtime("java")):  # Another Java's classes might be too new to run.
        for home in java.parents[1:3]:  # Java 8 keeps `java` in jre/bin.
            if is_java_home(home) and (home / "bin" / name).is_file():
                return home / "bin" / name
    found = shutil.which(name, path=SYSTEM_PATH if language in ("C", "C++") else None)
    return Path(found).absolute() if found else None


def is_java_home(folder: Path) -> bool:
    return (folder / "release").is_file() or is_java_8(folder)


def is_java_8(home: Path) -> bool:
    return (home / "lib" / "rt.jar").is_file() or (home / "jre" / "lib" / "rt.jar").is_file()


def interpreter_named_by(script: bytes) -> str | None:
    """What a script's #! line asks for, looking through `env`."""
    if not script.startswith(b"#!"):
        return None
    words = script[2:256].split(b"\n")[0].decode(errors="replace").replace("\0", " ").split()
    if words and Path(words[0]).name == "env":
        words = [word for word in words[1:] if not word.startswith("-") and "=" not in word]
    return words[0] if words else None


def runtime_name(program: Program) -> str | None:
    """The outside program that this one needs in order to run, if any."""
    first = program.command[0]
    if program.language:
        return "java" if program.language == "Java" else None
    if program.is_python:
        return None
    if not first.startswith("./"):
        return first
    return interpreter_named_by(next(file.data for file in program.files if file.path == first[2:]))


def missing_runtime(program: Program) -> str | None:
    """The compiler or the runtime that the program needs and this machine lacks, if any."""
    if program.language and not find_compiler(program.language):
        return COMPILERS[program.language]
    name = runtime_name(program)
    return name if name and not find_runtime(name) else None


def require_installed(program: Program, shown_as: str) -> None:
    if name := missing_runtime(program):
        raise MachineNotReady(f"{shown_as} needs {name}, which is not installed; {how_to_install(name)}", name)


def how_to_install(name: str) -> str:
    if name in _DEBIAN_PACKAGES:
        return f"on Debian or Ubuntu: sudo apt install {_DEBIAN_PACKAGES[name]}"
    return f"it is looked for in {SYSTEM_PATH}"
