"""Lets a bot reach its own files through the folder that wrapped it, as in `src/table.json`.

That folder is taken off when the bot is read, and its name is no part of the hash. So the paths are worked out from the
bot's code, and are added only on the way to play. What is stored never has them.
"""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from arena.intake.reading.gathering import name_problem
from arena.intake.reading.limits import MAX_BOT_BYTES, MAX_BOT_FILES
from arena.languages import language_of
from arena.languages.source import text_of
from arena.program import File, Program

_MOST_SEARCHED = 2 << 20  # characters of a bot's code
_USUAL_FOLDER = "src"
_USES_THE_USUAL_FOLDER = re.compile(r"""["'`](?:\./)?src["'`/]|^[ \t]*+(?:from|import) src\b""", re.MULTILINE)
_QUOTED_PATH = re.compile(r"""["'`](?:\./)?(\w[^"'`\n]{0,200}+)(?=["'`])""")
_JOINED_PATH = re.compile(r"""\b(?:[jJ]oin|Path|File|Path\.of|Paths\.get)\(["'][^\n]{1,200}""")
_JOINT = re.compile(r"""["']\)? ?[,/] ?["']""")


def with_wrapped_paths(program: Program) -> Program:
    """Give a bot a copy of each of its files at any longer path by which its code names that file."""
    if not program.is_folder:
        return program
    own = {file.path: file for file in program.files}
    own_tops = {path.partition("/")[0] for path in own}
    copies: dict[str, File] = {}
    folders: set[str] = set()
    size = program.size
    for path, file in _wrapped_paths(own):
        parents = {path[: slash.start()] for slash in re.finditer("/", path)}
        is_taken = path in copies or path in folders or not parents.isdisjoint(copies)
        if is_taken or path.partition("/")[0] in own_tops or name_problem(path):
            continue
        size += len(file.data)
        folders |= parents
        if size > 2 * MAX_BOT_BYTES or len(own) + len(copies) + len(folders) > 2 * MAX_BOT_FILES:
            break
        copies[path] = replace(file, path=path)
    return replace(program, files=(*program.files, *copies.values())) if copies else program


def _wrapped_paths(own: dict[str, File]) -> Iterator[tuple[str, File]]:
    """Find the paths in a bot's code that are a folder followed by one of its files, each with that file."""
    texts = list(_code_to_search(own.values()))
    # This name is common enough to be known alone, as in an import or in a path that is put together later.
    if any(map(_USES_THE_USUAL_FOLDER.search, texts)):
        yield from ((f"{_USUAL_FOLDER}/{path}", file) for path, file in own.items())
    for text in texts:
        joined = [_JOINT.sub("/", call) for call in _JOINED_PATH.findall(text)]
        for path in dict.fromkeys(_QUOTED_PATH.findall("\n".join([text, *joined]))):
            file = _file_at_the_end_of(path, own)
            if file:
                yield path, file


def _code_to_search(files: Iterable[File]) -> Iterator[str]:
    """Give the text of the bot's own source files, within a limit. The largest come last, as they are mostly tables."""
    searched = 0
    for file in sorted(files, key=lambda file: len(file.data)):
        if searched < _MOST_SEARCHED and language_of(file) and "node_modules/" not in file.path:
            text = text_of(file)
            searched += len(text)
            yield text


def _file_at_the_end_of(path: str, own: dict[str, File]) -> File | None:
    """Find the bot's file that is left of a plain, relative path once its first folders are taken off."""
    parts = path.split("/")
    if not {"", ".", ".."}.isdisjoint(parts):
        return None
    endings = ("/".join(parts[start:]) for start in range(1, len(parts)))
    return next((own[ending] for ending in endings if ending in own), None)
