"""What `arena review` prints."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from arena.config.paths import LeaguePaths
from arena.lab.review.code import MOVE_IN_PYTHON, advice_as_code, python_test
from arena.lab.review.facts import comparison
from arena.lab.review.leaks import FaultLeak, Leak
from arena.lab.review.review import Review
from arena.lab.review.verdicts import Change
from arena.lab.review.words import in_words, leak_in_words, tell_in_words
from arena.report.formats import text_table

_WIDTH = 100
_ABOUT_THE_TEST = (
    "Each piece of advice was tested alone, on new dice, with the rival in every other seat. The change is in points "
    "of the share of games won. Follow one piece, then play and review again."
)
_GLUE = "\N{NO-BREAK SPACE}"


def review_as_text(review: Review, paths: LeaguePaths) -> str:
    words = in_words(review)
    sections = [_wrapped(words.summary), "\n".join(map(_wrapped, review.test_notes))]
    tests = [leak.tested if isinstance(leak, Leak) else () for leak in review.leaks]
    for number, (leak, tested) in enumerate(zip(words.leaks, tests, strict=True), 1):
        watch = ", ".join(f"{each.game} (round {each.round + 1})" for each in leak.examples)
        lines = [
            _wrapped(leak.headline, f"{number}. "),
            _wrapped(leak.evidence, "   "),
            _wrapped(leak.verdict, "   "),
            textwrap.indent(_table_of(tested), " " * 5),
            _wrapped(watch and f"Watch: {watch}", "   "),
        ]
        sections += ["\n".join(filter(None, lines)), leak.code]  # Indented code couldn't be pasted.
    sections += [_wrapped(_ABOUT_THE_TEST * any(tests)), _wrapped(words.key)]
    sections.append("\n".join([_wrapped(words.about_tells), *(_wrapped(tell, "- ") for tell in words.tells)]))
    if words.leaks:
        sections.append(f"To see a game: {paths.command('replay', 'GAME')}")
    if any(isinstance(leak, FaultLeak) for leak in review.leaks):
        sections[-1] += f"\nTo see the log: {paths.command('stats', review.name)}"
    return "\n\n".join(filter(None, sections))


def _table_of(tested: Sequence[Change]) -> str:
    rows = [
        [rival, f"{games:,}", f"{before:.0%}", f"{after:.0%}", f"{100 * low:+.1f} to {100 * high:+.1f}"]
        for rival, before, after, low, high, games in tested
    ]
    header = ["Against", "Games each", "Won without", "Won with it", "Change (95% interval)"]
    return text_table(header, rows, "lrrrr") if rows else ""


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
        return {"kind": "fault", **shared, "exact": True, "games": leak.games, "tested": []}
    move, instead, when = leak.advice
    return {
        "kind": "move",
        **shared,
        "exact": leak.is_exact,
        "move": move,
        "instead": instead,
        "when": [dict(zip(("fact", "is", "value"), (each.fact, *comparison(each)), strict=True)) for each in when],
        "python": {"if": python_test(leak.advice), "return": MOVE_IN_PYTHON[instead]},
        "code": advice_as_code(leak.advice, review.language) or None,
        "verdict": leak.verdict,
        "tested": [each._asdict() for each in leak.tested],
        "rounds_a_game": leak.rounds_a_game,
        "lost": leak.lost,
        "would_be_right": leak.would_be_right,
    }
