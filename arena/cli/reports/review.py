"""What `arena review` prints."""

import re
import textwrap
from collections.abc import Sequence

from arena.config.paths import LeaguePaths
from arena.lab.review.leaks import FaultLeak, Leak
from arena.lab.review.review import Review
from arena.lab.review.verdicts import Change
from arena.lab.review.words import LeakInWords, in_words, learner_in_words
from arena.report.formats import text_table
from arena.rounding import percentage, signed
from arena.terminal.commands import command_on
from arena.terminal.remedies import as_command

_WIDTH = 100
_ABOUT_THE_TEST = (
    "Each piece of advice was tested alone, on new dice, with the rival in every other seat. The change is in points "
    "of the share of games won. Follow one piece, then play and review again."
)
_GLUE = "\N{NO-BREAK SPACE}"


def review_as_text(review: Review, paths: LeaguePaths, *, was_tested: bool) -> str:
    """Tell a review, with the commands that lead on from it."""
    words = in_words(review)
    notes = [*review.test_notes, *map(as_command, review.remedies)]
    sections = [_wrapped(words.summary), "\n".join(map(_wrapped, notes))]
    for number, (leak, told) in enumerate(zip(review.leaks, words.leaks, strict=True), 1):
        sections += [_leak_as_text(number, leak, told), told.code]  # Indented code couldn't be pasted.
    if any(isinstance(leak, Leak) and leak.tested for leak in review.leaks):
        sections.append(_wrapped(_ABOUT_THE_TEST))
    sections.append(_wrapped(words.key))
    tells = [_wrapped(tell, "- ") for tell in words.tells]
    sections.append("\n".join([_wrapped(words.about_tells), *tells]))
    if review.learner:
        sections.append(_wrapped(learner_in_words(review.learner)))
    elif not was_tested:
        sections.append("How readable it is wasn't measured, since --no-test plays no games.")
    if words.leaks:
        sections.append(f"To see a game: {command_on(paths, 'replay', 'GAME')}")
    if any(isinstance(leak, FaultLeak) for leak in review.leaks):
        sections[-1] += f"\nTo see the log: {command_on(paths, 'stats', review.name)}"
    return "\n\n".join(filter(None, sections))


def _leak_as_text(number: int, leak: Leak | FaultLeak, told: LeakInWords) -> str:
    lines = [_wrapped(told.headline, f"{number}. "), _wrapped(told.evidence, "   ")]
    if isinstance(leak, Leak):
        lines.append(_wrapped(told.verdict + _way_to_settle(leak), "   "))
        lines.append(textwrap.indent(_table_of(leak.tested), " " * 5))
    if told.examples:
        games = ", ".join(f"{example.game} (round {example.round + 1})" for example in told.examples)
        lines.append(_wrapped(f"Watch: {games}", "   "))
    return "\n".join(filter(None, lines))


def _way_to_settle(leak: Leak) -> str:
    """Say, after the verdict, how to learn more about advice of which nothing is known."""
    if leak.verdict == "untested":
        return " The arena review command can test it on new dice."
    if leak.verdict == "unproven" and not any(change.helps for change in leak.tested):
        return " A larger --games may tell."
    return ""


def _table_of(tested: Sequence[Change]) -> str:
    rows = [
        [
            rival,
            f"{games:,}",
            percentage(before, 0),
            percentage(after, 0),
            f"{signed(100 * low, 1)} to {signed(100 * high, 1)}",
        ]
        for rival, before, after, low, high, games in tested
    ]
    header = ["Against", "Games each", "Won without", "Won with it", "Change (95% interval)"]
    return text_table(header, rows, "lrrrr") if rows else ""


def _wrapped(text: str, start: str = "") -> str:
    """A figure stays on the line of its ±, and a game on that of its round."""
    glued = re.sub(r" ?\((?:±|round) ", lambda found: found[0].replace(" ", _GLUE), text)
    lines = textwrap.fill(glued, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))
    return lines.replace(_GLUE, " ")
