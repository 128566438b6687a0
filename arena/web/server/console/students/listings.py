"""A student's files as highlighted lines. They may be huge, binary, or made to keep a lexer busy."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String, is_token_subtype

from arena.audit.source_words import is_source, lexer_name
from arena.program import File
from arena.text import printable

MOST_BYTES = 200_000  # of one file, and of all the files on one page
MOST_LINES = 5000  # of one file
_MOST_SECONDS = 0.5  # of CPU, to highlight one page. What is left then is shown plain.
_STYLES = {Comment: "remark", Keyword: "keyword", String: "string", Number: "numeral", Name.Function: "defined"}


class Piece(NamedTuple):
    text: str
    style: str = ""


class Listing(NamedTuple):
    path: str
    size: int
    is_binary: bool
    lines: list[list[Piece]] | None  # None if the page has no room for it, or it is binary
    is_cut: bool = False


class Text(NamedTuple):
    lines: list[str]
    is_cut: bool


def listings_of(files: Sequence[File], only: str | None = None) -> list[Listing]:
    """List every file, source first, with the lines of as many as fit a page, or `only` of the one with this path."""
    listings = []
    room = MOST_BYTES
    deadline = time.thread_time() + _MOST_SECONDS
    for file in sorted(files, key=lambda file: (not is_source(file), file.path)):
        listing = Listing(file.path, len(file.data), is_binary(file), lines=None)
        is_wanted = file.path == only if only else min(listing.size, MOST_BYTES) <= room
        if is_wanted and not listing.is_binary:
            room -= min(listing.size, MOST_BYTES)
            text = text_of(file)
            listing = listing._replace(lines=_highlighted(text.lines, lexer_name(file), deadline), is_cut=text.is_cut)
        listings.append(listing)
    return listings


def is_binary(file: File) -> bool:
    return b"\0" in file.data[:MOST_BYTES]


def text_of(file: File) -> Text:
    """Read a file's first lines, with control characters spelt out."""
    text = file.data[:MOST_BYTES].decode("utf-8-sig", errors="replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = printable(text).removesuffix("\n").split("\n") if text else []
    return Text(lines[:MOST_LINES], is_cut=len(file.data) > MOST_BYTES or len(lines) > MOST_LINES)


def _highlighted(lines: list[str], language: str | None, deadline: float) -> list[list[Piece]]:
    highlighted: list[list[Piece]] = [[]]
    for piece in _pieces("\n".join(lines) + "\n", language, deadline):
        for position, text in enumerate(piece.text.split("\n")):
            if position:
                highlighted.append([])
            if text:
                highlighted[-1].append(Piece(text, piece.style))
    return highlighted[: len(lines)]


def _pieces(text: str, language: str | None, deadline: float) -> Iterator[Piece]:
    """Cut a text into pieces that add up to all of it."""
    done = 0
    if language and time.thread_time() < deadline:
        for start, kind, word in get_lexer_by_name(language).get_tokens_unprocessed(text):
            if time.thread_time() > deadline:
                break
            style = next((style for family, style in _STYLES.items() if is_token_subtype(kind, family)), None)
            if style and start >= done and text.startswith(word, start):
                yield Piece(text[done:start])
                yield Piece(word, style)
                done = start + len(word)
    yield Piece(text[done:])
