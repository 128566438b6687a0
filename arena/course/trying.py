"""Whom a try can be played against, and the bots that it is played with."""

from pathlib import PurePosixPath

from msgspec.structs import replace

from arena.course.checking import uploaded_program
from arena.errors import NotABot
from arena.intake.bots import Bot, load_bot
from arena.league import OpenLeague
from arena.program import File

ENTERED = "entered"  # the entrant's own version that plays
PREVIOUS = "previous"  # the code of their last try that played games
_DRAFT = "Your draft"


def plainly_named(lone: File) -> File:
    """Give a lone file the name by which its crashes and its compiler's errors know it, whatever it was called."""
    return replace(lone, path=f"bot{PurePosixPath(lone.path).suffix}")


def draft_bot(files: list[File]) -> Bot:
    program = uploaded_program(files)
    if program.language and not program.is_folder:
        program = uploaded_program([plainly_named(program.files[0])])
    return Bot(_DRAFT, program, _DRAFT)


def load_rival(league: OpenLeague, person: int, against: str) -> Bot:
    if against != ENTERED:
        return load_bot(against)
    playing = league.work(league.ledger().owners_of(person)[0].entry).playing
    program = league.program_of(playing)
    if not playing or not program:
        raise NotABot("You have no entered version to play against")
    return Bot(f"version {playing.number}", program, "Your entered version")
