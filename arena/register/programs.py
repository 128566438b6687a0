"""The forms that a handed-in program takes, and what makes two of them one version."""

import hashlib
from pathlib import PurePosixPath

from msgspec.structs import replace

from arena.intake.reading.bot_yaml import files_with_params
from arena.intake.reading.entry_point import file_program
from arena.intake.reading.gathering import as_member
from arena.intake.reading.snapshot import program_from_members
from arena.languages.source import runs_by_itself
from arena.program import Program
from arena.register.names import file_name_for


def digest_of(program: Program) -> str:
    """Sum up a program's bytes. Run bits play no part, and nor does the name of a file that is alone."""
    digest = hashlib.sha256()
    for file in program.files:
        if len(program.files) > 1:
            label = file.path
        else:
            label = "" if runs_by_itself(file) else PurePosixPath(file.path).suffix.lower()
        digest.update(b"%b\0%d\0" % (label.encode(), len(file.data)))
        digest.update(file.data)
    return digest.hexdigest()[:32]


def as_kept(program: Program, shown_as: str) -> Program:
    """Put a program's params in its bot.yaml, or take its author's name for it off a lone file."""
    if program.params:
        return program_from_members(map(as_member, files_with_params(program)), shown_as)
    return named_after(program, "bot")


def named_after(program: Program, name: str) -> Program:
    """Name a lone file after its bot. That name is part of the program's hash, so it plays under its entry's key."""
    if program.is_folder:
        return program
    return with_file_name(program, file_name_for(program, name))


def with_file_name(program: Program, file_name: str) -> Program:
    if program.is_folder or file_name == program.files[0].path:
        return program
    return file_program(replace(program.files[0], path=file_name), file_name)
