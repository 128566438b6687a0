"""What kind of program one file is, and how it starts."""

import codecs
import io
import re
from pathlib import PurePosixPath

from arena.entrants.intake.archives import members
from arena.errors import NotABot
from arena.sandbox.program import PYTHON, File, Language
from arena.sandbox.runtimes import interpreter_named_by

ELF = b"\x7fELF"
NODE_SUFFIXES = (".js", ".mjs", ".cjs")
PYTHON_NAME = re.compile(r"python(3(\.\d+)?)?")

_LANGUAGES: dict[str, Language] = {
    ".c": "C",
    ".cpp": "C++",
    ".cc": "C++",
    ".cxx": "C++",
    ".rs": "Rust",
    ".go": "Go",
    ".java": "Java",
}
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")


def suffix_of(file: File) -> str:
    return PurePosixPath(file.path).suffix.lower()


def is_script(file: File) -> bool:
    return bool(re.match(rb"(\xef\xbb\xbf)?#!(?!\[)", file.data))  # #![ starts an attribute in Rust


def runs_by_itself(file: File) -> bool:
    return file.data.startswith(ELF) or is_script(file)


def is_python(file: File) -> bool:
    return suffix_of(file) == ".py" or (not is_node(file) and bool(PYTHON_NAME.fullmatch(_interpreter(file))))


def is_node(file: File) -> bool:
    return suffix_of(file) in NODE_SUFFIXES


def is_shell_script(file: File) -> bool:
    return _interpreter(file) in _SHELLS


def is_jar(file: File) -> bool:
    return suffix_of(file) == ".jar" and not runs_by_itself(file)


def language_of(file: File) -> Language | None:
    """If it is source that has to be built."""
    return None if runs_by_itself(file) else _LANGUAGES.get(suffix_of(file))


def own_command(file: File) -> tuple[str, ...] | None:
    """How the file runs, if it can do so without a build."""
    if is_node(file):
        return "node", f"./{file.path}"
    if is_python(file):
        return PYTHON, file.path
    if is_jar(file):
        return "java", "-jar", f"./{file.path}"
    return (f"./{file.path}",) if runs_by_itself(file) else None


def has_main_class(jar: File, shown_as: str) -> bool:
    """Raises NotABot if the jar is damaged."""
    for member in members(io.BytesIO(jar.data), shown_as):
        if member.path.upper() == "META-INF/MANIFEST.MF":
            return bool(re.search(rb"(?i)(?:^|[\r\n])Main-Class:", member.read()))
    return False


def is_runnable_jar(file: File) -> bool:
    try:
        return is_jar(file) and has_main_class(file, file.path)
    except NotABot:
        return False


def mended(file: File) -> File:
    """A script or an executable as the system can start it. One that could already start keeps its hash."""
    if suffix_of(file) == ".py" or is_node(file) or not runs_by_itself(file):
        return file
    if file.data.startswith(ELF) or is_python(file) or not _is_spoilt_by_windows(file):
        return File(file.path, True, file.data)
    return File(file.path, True, file.data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))


def _is_spoilt_by_windows(script: File) -> bool:
    first_line = script.data[:256].partition(b"\n")[0]
    # After an option, as in `#!/usr/bin/perl -w`, a CR is no part of the interpreter's name, and only shells mind it.
    is_harmless = b" -" in first_line and not is_shell_script(script)
    return first_line.startswith(codecs.BOM_UTF8) or (first_line.endswith(b"\r") and not is_harmless)


def _interpreter(file: File) -> str:
    return PurePosixPath(interpreter_named_by(file.data[:300].removeprefix(codecs.BOM_UTF8)) or "").name
