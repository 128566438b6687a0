"""Finds the causes of a fault that lie in what was handed in: a notebook, a misplaced file, or how a file was saved.

None of these is refused on sight, since a bot may hold such a file and play all the same.
"""

import re

from arena.intake.reading import refusals
from arena.intake.reading.file_kinds import interpreted
from arena.intake.reading.gathering import is_paperwork
from arena.languages import language_of
from arena.languages.source import is_utf8, suffix_of, text_of
from arena.program import File, Program
from arena.text import listing

_FRAME = re.compile(r'File "([^"\n]{1,500})", line (\d{1,7})')
_NOTEBOOK_LINE = re.compile(
    r"\s*+(?:(?:\w++ ?= ?)?(?:![\w./]|%%?[a-z])|(?:pip3?|conda) install\b|display\()"
    r"|\s*+(?:from|import) (?:google\.colab|google import colab|IPython)\b|[^#]*?\bget_ipython\(\)"
)
_NOTEBOOK_ERROR = re.compile(
    r"SyntaxError|name '(?:get_ipython|display)' is not defined|No module named '(?:google|google\.colab|IPython)'"
)
_MISSING_FILE = re.compile(
    r"""[Nn]o such file or directory(?::|, \w+) ['"]([^'"\n]{1,500})['"]"""  # Python and Node
    r"|FileNotFoundError: ([^\n]{1,500}) not found"  # NumPy
    r"|(?:FileNotFound|NoSuchFile)Exception: ([^\n(]{1,500})"  # Java
    r"|open ([^\n]{1,500}): no such file or directory"  # Go
)
_BAD_CHARACTER = re.compile(
    r"illegal character|unclosed character literal"  # Java
    r"|stray .\\|null character"  # C and C++
    r"|UTF-8|unexpected NUL|invalid NUL"  # Rust and Go
    r"|Invalid or unexpected token|Unexpected character"  # Node
)


def bot_in_another_form(program: Program) -> str | None:
    """Name a notebook or the like that is probably the bot, where the script that was started is only its helper."""
    start = next((file for file in program.files if program.command[-1] in (file.path, f"./{file.path}")), None)
    other = next(filter(refusals.is_other_code, program.files), None)
    if not start or not other or not interpreted(start) or any(map(_talks_to_the_referee, program.files)):
        return None
    return (
        f"{start.path} was started, but it doesn't read Arena's messages; with the SDK, a bot calls run(play). "
        f"{refusals.not_a_program(other, other.path)}."
    )


def _talks_to_the_referee(file: File) -> bool:
    language = interpreted(file)
    return language is not None and language.talks_to_the_referee(file)


def line_of_a_notebook(last_words: str, program: Program) -> str | None:
    """Name the line at which Python failed, if it is one that works only in a notebook, and the others like it."""
    frames = _FRAME.findall(last_words)
    if not frames or not _NOTEBOOK_ERROR.search(last_words):
        return None
    for path, failed in reversed(frames):
        file = _longest_match(path, program)
        if file:
            lines = [line[:200].decode("utf-8-sig", errors="replace") for line in file.data[: 1 << 20].splitlines()]
            numbers = [str(number) for number, line in enumerate(lines, 1) if _NOTEBOOK_LINE.match(line)]
            return _advice_on_notebook_lines(file, failed, numbers) if failed in numbers else None
    return None


def _advice_on_notebook_lines(file: File, failed: str, numbers: list[str]) -> str:
    advice = f"{file.path}, line {failed}, works only in a notebook, such as Jupyter or Colab. Remove it."
    others = [number for number in numbers if number != failed]
    if others:
        advice += f" Look at {'line' if len(others) == 1 else 'lines'} {listing(others)} too."
    return f"{advice} A bot can't install packages or run commands."


def _longest_match(path: str, program: Program) -> File | None:
    """Find the bot's file that a path in a log ends in."""
    files = [file for file in program.files if f"/{path}".endswith(f"/{file.path}")]
    return max(files, key=lambda file: len(file.path), default=None)


def misplaced_file(last_words: str, program: Program) -> str | None:
    """Say where a file is that the bot has, but looked for at another path."""
    missing = ["".join(groups).strip() for groups in _MISSING_FILE.findall(last_words)]
    if not missing:
        return None
    name = re.split(r"[/\\]", missing[-1])[-1].casefold()
    places = [file.path for file in program.files if file.path.rpartition("/")[2].casefold() == name]
    if not places:
        return None
    return (
        f"It looks for a file in the wrong place. From the folder in which it runs, the path is {places[0]}. "
        "Paths take / and not \\, and capitals matter."
    )


def wrong_encoding(log: str, program: Program) -> str | None:
    """Name the source files that aren't UTF-8, if a compiler or Node stopped at a character in one."""
    if program.is_python or not _BAD_CHARACTER.search(log):
        return None
    source = [file for file in program.files if language_of(file) or suffix_of(file) in (".h", ".hpp")]
    paths = [file.path for file in source if file.path.rpartition("/")[2] in log and not is_utf8(file)]
    return f"{listing(paths)} isn't in an encoding that can be read. Save it as UTF-8." if paths else None


def lfs_pointers(program: Program) -> str | None:
    """Name the files that are only Git LFS pointers, but for pictures and reports that the code doesn't name."""
    pointers = [file.path for file in program.files if refusals.is_lfs_pointer(file)]
    if not pointers:
        return None
    code = "\n".join(text_of(file) for file in program.files if language_of(file))
    needed = [path for path in pointers if not is_paperwork(path) or path.rpartition("/")[2] in code]
    if not needed:
        return None
    are = "is a Git LFS pointer, and not the file" if len(needed) == 1 else "are Git LFS pointers, and not the files"
    return f"{listing(needed)} {are}. {refusals.FETCH_FROM_LFS}."
