"""What kind of program one file is, and how it starts."""

import codecs
import io
import re

from arena.errors import NotABot
from arena.intake.reading.archives import members
from arena.languages import Compiled, Interpreted, language_of
from arena.languages.source import ELF, interpreter_of, runs_by_itself, suffix_of
from arena.program import File

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")


def interpreted(file: File) -> Interpreted | None:
    return language if isinstance(language := language_of(file), Interpreted) else None


def compiled(file: File) -> Compiled | None:
    return language if isinstance(language := language_of(file), Compiled) else None


def runs_by_its_suffix(file: File) -> bool:
    language = interpreted(file)
    return language is not None and suffix_of(file) in language.suffixes


def is_shell_script(file: File) -> bool:
    return interpreter_of(file) in _SHELLS


def is_jar(file: File) -> bool:
    return suffix_of(file) == ".jar" and not runs_by_itself(file)


def own_command(file: File) -> tuple[str, ...] | None:
    """How the file runs, if it can do so without a build."""
    if language := interpreted(file):
        return language.command(file)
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
    if runs_by_its_suffix(file) or not runs_by_itself(file):
        return file
    if file.data.startswith(ELF) or interpreted(file) or not _is_spoilt_by_windows(file):
        return File(file.path, True, file.data)
    return File(file.path, True, file.data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))


def _is_spoilt_by_windows(script: File) -> bool:
    first_line = script.data[:256].partition(b"\n")[0]
    # After an option, as in `#!/usr/bin/perl -w`, a CR is no part of the interpreter's name, and only shells mind it.
    is_harmless = b" -" in first_line and not is_shell_script(script)
    return first_line.startswith(codecs.BOM_UTF8) or (first_line.endswith(b"\r") and not is_harmless)
