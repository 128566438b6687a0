"""What `arena review` prints."""

import re
import textwrap
from typing import Any

from arena.author.review.leaks import FaultLeak, Leak
from arena.author.review.review import Review
from arena.author.review.words import MOVE_IN_PYTHON, in_words, leak_in_words, python_test, tell_in_words
from arena.config.paths import LeaguePaths

_WIDTH = 100
_GLUE = "\N{NO-BREAK SPACE}"


def review_as_text(review: Review, paths: LeaguePaths) -> str:
    words = in_words(review)
    sections = [_wrapped(words.summary)]
    for number, leak in enumerate(words.leaks, 1):
        watch = ", ".join(f"{each.game} (round {each.round + 1})" for each in leak.examples)
        lines = [
            _wrapped(leak.headline, f"{number}. "),
            _wrapped(leak.evidence, "   "),
            textwrap.indent(leak.code, " " * 7),
            _wrapped(watch and f"Watch: {watch}", "   "),
        ]
        sections.append("\n".join(filter(None, lines)))
    sections.append(_wrapped(words.key))
    sections.append("\n".join([_wrapped(words.about_tells), *(_wrapped(tell, "- ") for tell in words.tells)]))
    if words.leaks:
        sections.append(f"To see a game: {paths.command('replay', 'GAME')}")
    if any(isinstance(leak, FaultLeak) for leak in review.leaks):
        sections[-1] += f"\nTo see the log: {paths.command('stats', review.name)}"
    return "\n\n".join(filter(None, sections))


def _wrapped(text: str, start: str = "") -> str:
    """A figure stays on the line of its ±, and a game on that of its round."""
    glued = re.sub(r" ?\((?:±|round) ", lambda found: found[0].replace(" ", _GLUE), text)
    lines = textwrap.fill(glued, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))
    return lines.replace(_GLUE, " ")


def review_as_json(review: Review) -> dict[str, Any]:
    return review._asdict() | {
        "leaks": [_leak_as_json(leak, review) for leak in review.leaks],
        "tells": [tell._asdict() | {"text": tell_in_words(tell)} for tell in review.tells],
    }


def _leak_as_json(leak: Leak | FaultLeak, review: Review) -> dict[str, Any]:
    shared = {
        "text": leak_in_words(leak, review).headline,
        "gain": leak.gain,
        "low": leak.gain - leak.margin,
        "high": leak.gain + leak.margin,
        "examples": [each._asdict() for each in leak.examples],
    }
    if isinstance(leak, FaultLeak):
        return {"kind": "fault", **shared, "exact": True, "games": leak.games}
    move, instead, when = leak.advice
    return {
        "kind": "move",
        **shared,
        "exact": leak.is_exact,
        "move": move,
        "instead": instead,
        "when": [dict(zip(("fact", "is", "value"), (each.fact, *each.comparison()), strict=True)) for each in when],
        "python": {"if": python_test(leak.advice), "return": MOVE_IN_PYTHON[instead]},
        "rounds_a_game": leak.rounds_a_game,
        "lost": leak.lost,
        "would_be_right": leak.would_be_right,
    }
