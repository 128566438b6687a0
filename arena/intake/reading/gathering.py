"""Picks out a bot's own files from all that came in a folder or an archive, and reads them within the limits."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from arena.config import yaml_file
from arena.errors import NotABot
from arena.intake.reading.limits import MAX_BOT_BYTES, MAX_BOT_DEPTH, MAX_BOT_FILES, MAX_BOT_PATH
from arena.intake.reading.links import copies_for
from arena.intake.reading.member import CLIMBS_OUT, Member, is_system_litter
from arena.program import File
from arena.text import is_unsafe

_FILE_ENCODING = sys.getfilesystemencoding().upper()  # set by the locale
_LONGEST_NAME = 255

# A tool's folder is known by its name, by a file in it, or by a file beside it.
_TOOL_NAMES = re.compile(r"(?:^|/)(?:\.idea|\.vscode|\.vs|\.gradle|\.mvn|\.tox|\.?venv|site-packages|CMakeFiles)/")
_SIGNS_INSIDE = ("pyvenv.cfg", "conda-meta/history", "CMakeCache.txt", "CACHEDIR.TAG")
_OUTPUT_BESIDE = {"Cargo.toml": "target", "pom.xml": "target", "build.gradle": "build", "build.gradle.kts": "build"}
_REPORT = re.compile(r".*\.(pdf|docx?|odt|rtf|pages|pptx?|odp|mp4|mov)", re.IGNORECASE)
_NOTE = re.compile(
    r".*\.(md|html?|png|jpe?g|ipynb)|(read_?me|licen[cs]e)(\.\w+)?|(notes?|report|requirements)\.txt|\.git\w+",
    re.IGNORECASE,
)


def gather(members: Iterable[Member], shown_as: str) -> list[File]:
    """Read the bot's files, sorted, without wrapping folders or what tools have left. Stored, they gather the same."""
    files = _gather_once(list(members), shown_as)
    # With something left out, what remains may turn out to be wrapped.
    while True:
        again = _gather_once(list(map(as_member, files)), shown_as)
        if again == files:
            return files
        files = again


def as_member(file: File) -> Member:
    """Describe a file that is already in memory as a member."""
    return Member(file.path, len(file.data), file.executable, lambda: file.data)


def is_paperwork(path: str) -> bool:
    """Say whether a file is a report or a note, which may lie beside a bot's folder or archive and is no part of it."""
    name = path.rpartition("/")[2]
    return bool(_REPORT.fullmatch(name) or _NOTE.fullmatch(name))


def _gather_once(members: list[Member], shown_as: str) -> list[File]:
    """Unwrap the members, and read the largest selection of them that is within the limits."""
    for member in members:
        if member.problem == CLIMBS_OUT:
            raise NotABot(f"{shown_as}: {member.shown} {member.problem}")
    everything = {member.path: member for member in members}
    root = _wrapping(list(everything))
    *hopes, last_hope = _selections([member for member in members if member.path.startswith(root)], root)
    for selection in hopes:
        try:
            chosen = _checked(selection, everything, root, shown_as)
        except NotABot:
            continue
        return _read(chosen)
    return _read(_checked(last_hope, everything, root, shown_as))


def _wrapping(paths: list[str]) -> str:
    """Find the folder that holds the bot, ending in a slash, or nothing if that is the top."""
    root = ""
    for _ in range(MAX_BOT_DEPTH):
        tops = {"".join(path.partition("/")[:2]) for path in paths}
        if len(tops) > 1:
            tops = {top for top in tops - _tool_folders(paths) if not is_paperwork(top) and not is_system_litter(top)}
        if len(tops) != 1:
            break
        top = tops.pop()
        if not top.endswith("/"):
            break
        root += top
        paths = [path.removeprefix(top) for path in paths if path.startswith(top)]
    return root


def _selections(members: list[Member], root: str) -> Iterator[list[Member]]:
    """Give ever smaller parts of the folder. The first that is within the limits is the bot."""
    paths = {member.path.removeprefix(root): member for member in members}
    if "bot.py" in paths or "bot.yaml" in paths:
        yield members  # Such a folder has always been taken whole, and must keep its hash.
    tools = _tool_folders(paths)
    named = _named_by(paths.get("bot.yaml"))
    kept = {path for path in paths if path in named or not _is_clutter(path, tools)}
    if all(map(is_paperwork, kept)):  # There is no bot, and the refusal should say what came instead.
        kept = set(paths)
    own = [
        replace(member, path=root + unicodedata.normalize("NFC", member.path.removeprefix(root)))
        for member in members
        if member.path.removeprefix(root) in kept
    ]
    yield own
    yield [member for member in own if "/node_modules/" not in f"/{member.path.removeprefix(root)}"] or own


def _tool_folders(paths: Iterable[str]) -> set[str]:
    """Find virtual environments, editors' settings and the output of builds, each ending in a slash."""
    folders = set()
    for path in paths:
        found = _TOOL_NAMES.search(path)
        if found:
            folders.add(path[: found.end()])
        folders.update(path.removesuffix(sign) for sign in _SIGNS_INSIDE if path.endswith(f"/{sign}"))
        name = path.rpartition("/")[2]
        if name in _OUTPUT_BESIDE:
            folders.add(f"{path.removesuffix(name)}{_OUTPUT_BESIDE[name]}/")
    return folders


def _is_clutter(path: str, tools: set[str]) -> bool:
    """Say whether a file is in a tool's folder, is a system's litter, or is a report."""
    name = path.rpartition("/")[2]
    in_a_tools_folder = any(path[: slash.end()] in tools for slash in re.finditer("/", path))
    return in_a_tools_folder or is_system_litter(name) or bool(_REPORT.fullmatch(name))


def _named_by(bot_yaml: Member | None) -> set[str]:
    """Find the paths that a bot.yaml may name, such as target/bot.jar, which are then no clutter."""
    if bot_yaml is None or bot_yaml.problem or bot_yaml.link is not None or bot_yaml.size > yaml_file.MAX_BYTES:
        return set()
    return {word.removeprefix("./") for word in re.findall(r"[\w./+-]+", bot_yaml.read().decode(errors="replace"))}


def _checked(selection: list[Member], everything: dict[str, Member], root: str, shown_as: str) -> list[Member]:
    """Hold a selection to the limits, and return it with links as copies and paths that start from the bot's folder."""
    files: dict[str, Member] = {}
    folders: set[str] = set()
    size = 0
    for found in _with_links_copied(selection, everything):
        member = replace(found, path=found.path.removeprefix(root))
        problem = member.problem or name_problem(member.path)
        if problem:
            raise NotABot(f"{shown_as}: {member.shown} {problem}")
        parents = set(map(str, PurePosixPath(member.path).parents[:-1]))
        if member.path in files or member.path in folders or parents & files.keys():
            raise NotABot(f"{shown_as}: {member.shown} has the same path as another file or folder; rename one")
        files[member.path] = member
        folders |= parents
        if len(files) + len(folders) > MAX_BOT_FILES:
            raise NotABot(
                f"{shown_as} holds more than {MAX_BOT_FILES:,} files, the limit for a bot; "
                "leave out those that it doesn't need to play"
            )
        size += member.size
        if size > MAX_BOT_BYTES:
            largest = max(files.values(), key=lambda file: file.size)
            raise NotABot(
                f"{shown_as} is larger than {MAX_BOT_BYTES >> 20} MB, the limit for a bot; "
                f"leave out or shrink large files, such as {largest.shown}"
            )
    return list(files.values())


def _with_links_copied(selection: list[Member], everything: dict[str, Member]) -> Iterator[Member]:
    """Give the members, with each link replaced by copies of what it points to."""
    sorted_paths = sorted(everything)
    for member in selection:
        if member.link is None or member.problem:
            yield member
        else:
            yield from copies_for(member, everything, sorted_paths)


def name_problem(path: str) -> str | None:
    """Say why a bot's file can't have this path, in words that follow it, or return None."""
    if any(map(is_unsafe, path)):
        return f"has a name that holds a control character, or is not {_FILE_ENCODING}; rename the file"
    parts = path.encode().split(b"/")
    # A longer one might be readable here, yet too long where it is copied.
    if len(path.encode()) > MAX_BOT_PATH or max(map(len, parts)) > _LONGEST_NAME:
        return f"has a path of more than {MAX_BOT_PATH} bytes, or a name of more than {_LONGEST_NAME}; shorten it"
    if len(parts) - 1 > MAX_BOT_DEPTH:
        return f"lies in folders more than {MAX_BOT_DEPTH} deep; move it up"
    return None


def _read(members: list[Member]) -> list[File]:
    """Read the members in the order that is quickest, and return them as files, sorted by path."""
    loaded: dict[object, bytes] = {}  # A link's target is read once, since going back in a compressed tar is slow.
    for member in sorted(members, key=lambda member: member.position):
        if member.load not in loaded:
            loaded[member.load] = member.read()
    files = [File(member.path, member.executable, loaded[member.load]) for member in members]
    return sorted(files, key=lambda file: file.path)
