"""What kind of program one file is, and how it starts."""

import codecs
import io
import re

from arena.errors import NotABot
from arena.intake.reading.archives import is_zip, members
from arena.languages import Compiled, Interpreted, language_of
from arena.languages.source import ELF, interpreter_of, runs_by_itself, suffix_of
from arena.program import File

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")


def interpreted(file: File) -> Interpreted | None:
    """Return the file's language, if that runs from source."""
    language = language_of(file)
    return language if isinstance(language, Interpreted) else None


def compiled(file: File) -> Compiled | None:
    """Return the file's language, if that needs a build."""
    language = language_of(file)
    return language if isinstance(language, Compiled) else None


def runs_by_its_suffix(file: File) -> bool:
    """Say whether the file's name alone tells which interpreter runs it."""
    language = interpreted(file)
    return language is not None and suffix_of(file) in language.suffixes


def is_shell_script(file: File) -> bool:
    return interpreter_of(file) in _SHELLS


def is_jar(file: File) -> bool:
    return suffix_of(file) == ".jar" and not runs_by_itself(file)


def own_command(file: File) -> tuple[str, ...] | None:
    """Give the command that runs the file, or None if it can't run without a build."""
    language = interpreted(file)
    if language:
        return language.command(file)
    if is_jar(file):
        return "java", "-jar", f"./{file.path}"
    return (f"./{file.path}",) if runs_by_itself(file) else None


def has_main_class(jar: File, shown_as: str) -> bool:
    """Say whether a jar's manifest names a main class, and raise NotABot if the jar is damaged."""
    if not is_zip(jar.data):
        raise NotABot(f"{shown_as} is damaged, or not really a jar; export it again as a runnable jar")
    for member in members(io.BytesIO(jar.data), shown_as):
        if member.path.upper() == "META-INF/MANIFEST.MF":
            return bool(re.search(rb"(?i)(?:^|[\r\n])Main-Class:", member.read()))
    return False


def is_runnable_jar(file: File) -> bool:
    """Say whether the file is a sound jar that names a main class."""
    try:
        return is_jar(file) and has_main_class(file, file.path)
    except NotABot:
        return False


def mended(file: File) -> File:
    """Return a script or an executable as the system can start it. One that could already start keeps its hash."""
    if runs_by_its_suffix(file) or not runs_by_itself(file):
        return file
    if file.data.startswith(ELF) or interpreted(file) or not _is_spoilt_by_windows(file):
        return File(file.path, True, file.data)
    return File(file.path, True, file.data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))


def _is_spoilt_by_windows(script: File) -> bool:
    """Say whether a byte-order mark or a CR would break the script's #! line."""
    first_line = script.data[:256].partition(b"\n")[0]
    # After an option, as in `#!/usr/bin/perl -w`, a CR is no part of the interpreter's name, and only shells mind it.
    is_harmless = b" -" in first_line and not is_shell_script(script)
    return first_line.startswith(codecs.BOM_UTF8) or (first_line.endswith(b"\r") and not is_harmless)
