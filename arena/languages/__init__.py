"""The languages in which a bot can be written. A module here that defines `LANGUAGES` adds them to all of Arena."""

import importlib
import pkgutil

from arena.languages.language import Compiled, Interpreted, Language
from arena.program import PYTHON, File, Program

__all__ = ["ALL", "COMPILED", "SUFFIXES", "Compiled", "Interpreted", "Language", "language_of", "language_of_program"]

_MODULES = [importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
ALL: list[Language] = sorted(
    (language for module in _MODULES for language in getattr(module, "LANGUAGES", ())),
    key=lambda language: (language.runtime != PYTHON, language.name),
)
COMPILED = {language.name: language for language in ALL if isinstance(language, Compiled)}
SUFFIXES = tuple(suffix for language in ALL for suffix in language.suffixes)


def language_of(file: File) -> Language | None:
    # Python comes last: it also claims a file by its #! line, which counts for less than a suffix.
    return next((language for language in reversed(ALL) if language.claims(file)), None)


def language_of_program(source: Program) -> Language | None:
    """Find the language of a bot as it was handed in. An executable, a jar or a shell script has none."""
    if source.language:
        return COMPILED[source.language]
    interpreted = (language for language in ALL if isinstance(language, Interpreted))
    return next((language for language in interpreted if language.runtime == source.command[0]), None)
