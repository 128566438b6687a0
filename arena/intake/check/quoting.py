"""Quotes a bot's log or code to its author."""

import re

# The part of a path that says where things are installed on the host: in quotes it may hold spaces.
_HOST_FOLDER = re.compile(
    r"""(?:(?<=["'])/[^"'\n]{0,300}?|(?<![\w./:])/[^\s"']{0,300}?)"""
    r"(?:/(?:site|dist)-packages/|/arena-\w+/[0-9a-f]{24}/|/lib(?:64)?/(?=python3[\w.]*/(?!(?:site|dist)-packages))"
    r"|/(?=arena/(?:sdk\.py|env/|game/|sandbox/|\w+\.py|\w+/__init__\.py)))"
)


def log_tail(log: str, lines: int = 20) -> list[str]:
    """Quote the end of a bot's log under a heading, or give no lines if it is empty."""
    own = last_lines(log, lines)
    return ["Its log ends:", *set_off(own)] if own else []


def last_lines(log: str, lines: int) -> list[str]:
    """Return the last lines of a log, trimmed, and without the line that Java always adds."""
    own = [line for line in log.rstrip().split("\n") if not line.startswith("Picked up JAVA_TOOL_OPTIONS")]
    return list(map(_trimmed, own[-lines:])) if any(own) else []


def set_off(lines: list[str]) -> list[str]:
    """Set lines off by a bar, so that a bot's words can't pass for Arena's."""
    return [f"  | {_trimmed(line)}" for line in lines]


def _trimmed(line: str) -> str:
    """Shorten a line, and take the host's own folders out of it."""
    return _HOST_FOLDER.sub("", line[-1000:])[-300:].rstrip()
