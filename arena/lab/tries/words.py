"""Puts a try's scores into words."""

from arena.lab.tries.result import Score, TryResult
from arena.rounding import percentage
from arena.text import plural

_OF_A_CHANGE = {"stronger": "Better than", "weaker": "Worse than", "undecided": "No clear change from"}
_OF_A_RIVAL = {"stronger": "Stronger than", "weaker": "Weaker than", "undecided": "Too close to call against"}


def headline(score: Score, result: TryResult) -> str:
    """Give the verdict of one of the result's scores in a few words."""
    words = _OF_A_CHANGE if score == result.change else _OF_A_RIVAL
    return f"{words[score.verdict]} {score.rival}"


def figures(score: Score) -> str:
    """Say what was won, in words that follow the bot's name."""
    rivals = score.rival if score.seats == 2 else f"{score.seats - 1} copies of {score.rival}"
    share, low, high = (percentage(figure, 1, 1 / score.seats) for figure in (score.share, score.low, score.high))
    return f"won {score.wins:,} of {score.games:,} games against {rivals}: {share} (95% interval {low} to {high})"


def summary(name: str, result: TryResult) -> str:
    """Tell all that a try's games showed, beginning with the rival that was asked for."""
    sentences = [f"{name} {figures(score)}. {headline(score, result)}." for score in reversed(result.scores)]
    if result.faults:
        sentences.append(f"It faulted in {plural(result.faults, 'game')}.")
    return " ".join(sentences)
