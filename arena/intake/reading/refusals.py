"""Says what a thing that can't play is, and what to hand in instead, in words that can be forwarded to its author."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arena import languages
from arena.errors import NotABot
from arena.languages.source import suffix_of
from arena.program import File
from arena.text import choice, listing

LANGUAGES = f"Hand in a bot written in {choice([language.name for language in languages.ALL])}"
_SUFFIXES = choice([language.suffixes[0] for language in languages.ALL])
_THE_SOURCE = f"Hand in the bot's source code, such as a {_SUFFIXES} file, or a .zip of it"
FETCH_FROM_LFS = "Run `git lfs pull` in a clone of the repository, and hand in the files from there"
_A_ZIP = "Pack the bot as a .zip, and hand that in"
_SOURCE_AS_TEXT = re.compile(rf"({'|'.join(map(re.escape, (*languages.SUFFIXES, '.sh')))})\.txt$", re.IGNORECASE)


class _Kind(NamedTuple):
    what: str
    instead: str
    suffixes: str = ""
    start: bytes | None = None  # a pattern for its first bytes
    is_code: bool = False


_NOTEBOOK = _Kind(
    "a Jupyter notebook",
    "Export it as a Python script (in Colab: File, Download, Download .py), and hand in the .py file",
    ".ipynb",
    rb'\s*+\{\s*+"(cells|nbformat)"\s*+:',
    is_code=True,
)
_DOT_NET = _Kind("C# or .NET, which Arena does not support", LANGUAGES, ".cs .csproj .sln .fs .vb .dll", is_code=True)
_LFS_POINTER = _Kind(
    "a Git LFS pointer, and not the file", FETCH_FROM_LFS, start=rb"version https://git-lfs\.github\.com/spec/"
)
# When a folder holds several of these, the first says the most about it.
_KINDS = (
    _NOTEBOOK,
    _DOT_NET,
    _Kind("TypeScript with JSX", "Hand in plain TypeScript, as .ts files", ".tsx", is_code=True),
    _Kind("Kotlin or Scala", "Build a runnable .jar that includes its runtime, and hand that in", ".kt .scala"),
    _Kind("in a language that Arena doesn't build", LANGUAGES, ".swift .hs .ml .m .zig .dart .pas .sb3", is_code=True),
    _Kind(
        "a compiled Java class",
        "Hand in the .java files, or a runnable .jar",
        ".class",
        rb"\xca\xfe\xba\xbe..\0[\x2d-\x7f]",
    ),
    _Kind("compiled Python", "Hand in the .py files", ".pyc"),
    _Kind("a Windows program, and bots play on Linux", _THE_SOURCE, ".exe .msi .bat .cmd .ps1", rb"MZ.{0,62}\0"),
    _Kind(
        "a macOS program, and bots play on Linux",
        _THE_SOURCE,
        ".dmg .dylib",
        rb"[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe\0\0\0",
    ),
    _Kind("a RAR archive, which Arena can't open", _A_ZIP, ".rar", rb"Rar!\x1a\x07"),
    _Kind("a 7-Zip archive, which Arena can't open", _A_ZIP, ".7z", rb"7z\xbc\xaf"),
    _Kind(
        "compressed in a way that Arena can't open",
        _A_ZIP,
        ".bz2 .xz .zst .tbz2 .txz",
        rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd",
    ),
    _Kind("a shortcut to a file, and not the file", _THE_SOURCE, ".lnk .url .webloc"),
    _Kind("a header, with no program", "Hand it in together with the .c or .cpp file that holds main", ".h .hpp"),
    _Kind(
        "rich text", "Save the code as plain text, under a name such as bot.py, and hand that in", ".rtf", rb"\{\\rtf"
    ),
    _Kind("a PDF document", _THE_SOURCE, ".pdf", rb"%PDF-"),
    _Kind("a Word or other office document", _THE_SOURCE, ".doc .docx .odt .pages .ppt .pptx .xls .xlsx"),
    _Kind("a web page", _THE_SOURCE, ".html .htm", rb"(?i)\s*+<(!doctype html|html)"),
    _Kind("a picture", _THE_SOURCE, ".png .jpg .jpeg .gif .heic", rb"\x89PNG|\xff\xd8\xff"),
    _LFS_POINTER,
)
_SCRIPT_LINES = {".sh": "/bin/sh", ".rb": "/usr/bin/env ruby", ".pl": "/usr/bin/env perl", ".lua": "/usr/bin/env lua"}


def not_a_program(file: File, shown_as: str) -> NotABot:
    """Word the refusal of one file that can't play."""
    if not file.data.strip():
        return NotABot(f"{shown_as} is not a bot: it is empty. Save the bot's code in it, and hand it in again")
    kind = _kind_of(file)
    if kind:
        return NotABot(f"{shown_as} is not a bot that can play: it is {kind.what}. {kind.instead}")
    found = _SOURCE_AS_TEXT.search(file.path)
    if found:
        return NotABot(
            f"{shown_as} has .txt at the end of its name, which an editor may add and Windows may hide. "
            f"Rename it so that it ends in {found[1]}, and hand it in again"
        )
    interpreter = _SCRIPT_LINES.get(suffix_of(file))
    if interpreter:
        return NotABot(f"{shown_as} is a script that doesn't say what runs it. Make its first line #!{interpreter}")
    return NotABot(f"{shown_as} is not a bot: neither its name nor its first line says what runs it. {_THE_SOURCE}")


def no_program(files: Sequence[File], shown_as: str) -> NotABot:
    """Word the refusal of a folder or an archive in which nothing can start."""
    if not files:
        return NotABot(f"{shown_as} is not a bot: it is empty. Put the bot's files in it, and hand it in again")
    known = sorted(filter(is_known, files), key=_how_telling)
    if known:
        return not_a_program(known[0], f"{shown_as}: {known[0].path}")
    held = listing([file.path for file in files], most=5)
    return NotABot(f"{shown_as} is not a bot: it holds no program, only {held}. {_THE_SOURCE}")


def no_main_class(shown_as: str) -> NotABot:
    """Word the refusal of a jar that can't be run."""
    return NotABot(
        f"{shown_as} is a jar that can't be run, since its manifest has no Main-Class. "
        "Export it as a runnable jar, or hand in the .java files"
    )


def refuse_disguised(file: File, shown_as: str) -> None:
    """Refuse a file that is named as a program or an archive, but is empty, or something else that was renamed."""
    if not file.data.strip() or _kind_by_content(file):
        raise not_a_program(file, shown_as)


def is_known(file: File) -> bool:
    """Say whether a file is something that people hand in by mistake."""
    return bool(_kind_of(file) or _SOURCE_AS_TEXT.search(file.path) or suffix_of(file) in _SCRIPT_LINES)


def is_lfs_pointer(file: File) -> bool:
    """Say whether a file is the few lines that Git keeps in place of a large one."""
    return _kind_by_content(file) is _LFS_POINTER


def is_other_code(file: File) -> bool:
    """Say whether a file may well be the bot, though in a form that can't play."""
    kind = _kind_of(file)
    return kind.is_code if kind else bool(_SOURCE_AS_TEXT.search(file.path))


def _how_telling(file: File) -> int:
    """Rank a file by how much it says about what was handed in. The lowest says most."""
    kind = _kind_of(file)
    if kind:
        return _KINDS.index(kind)
    if _SOURCE_AS_TEXT.search(file.path):
        return -1
    return 3  # A script with no #! line comes after the first kinds of code, and before all the rest.


def _kind_of(file: File) -> _Kind | None:
    """Tell what kind of thing a file is, by its first bytes or else by its name."""
    by_name = next((kind for kind in _KINDS if suffix_of(file) in kind.suffixes.split()), None)
    if by_name is _DOT_NET:  # A .dll starts as an .exe does.
        return by_name
    return _kind_by_content(file) or by_name


def _kind_by_content(file: File) -> _Kind | None:
    return next((kind for kind in _KINDS if kind.start and re.match(kind.start, file.data[:512], re.DOTALL)), None)
