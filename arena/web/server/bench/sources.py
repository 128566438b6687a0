"""A bot's files as the editor holds them, and as they are downloaded."""

import contextlib
import io
import stat
import zipfile
from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from arena import languages
from arena.course.trying import plainly_named
from arena.errors import MachineNotReady
from arena.intake.reading.snapshot import take_snapshot
from arena.program import File, Program
from arena.register.drafts import TextFile
from arena.sandbox.runtimes import require_installed

MOST_FILES, MOST_KILOBYTES = 50, 500  # of a draft


def fits_a_draft(sizes: list[int]) -> bool:
    return 0 < len(sizes) <= MOST_FILES and sum(sizes) <= MOST_KILOBYTES << 10


def as_text(program: Program) -> list[TextFile] | None:
    """The file that starts comes first. None if the editor can't hold them all."""
    if not fits_a_draft([len(file.data) for file in program.files]) or any(b"\0" in f.data for f in program.files):
        return None
    if not program.is_folder:
        program = replace(program, files=(plainly_named(program.files[0]),))
    named = [word.removeprefix("./") for word in program.command]
    files = sorted(program.files, key=lambda file: named.index(file.path) if file.path in named else len(named))
    try:
        return [TextFile(file.path, file.data.decode()) for file in files]
    except UnicodeDecodeError:
        return None


@cache
def starters() -> dict[str, TextFile]:
    """By language, for those that this machine has."""
    found = {}
    for language in languages.ALL:
        with contextlib.suppress(MachineNotReady):
            require_installed(take_snapshot(language.starter), language.name)
            found[language.name] = TextFile(f"bot{language.suffixes[0]}", language.starter.read_text(encoding="utf-8"))
    return found


def as_one_file(program: Program, stem: str) -> File:
    """Uploaded again, it is the same version."""
    if not program.is_folder:
        return program.files[0]
    return zipped(program.files, stem)


def zipped(files: Iterable[File], stem: str) -> File:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in files:
            member = zipfile.ZipInfo(file.path)
            member.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(member, file.data, zipfile.ZIP_DEFLATED)
    return File(f"{stem}.zip", False, packed.getvalue())
