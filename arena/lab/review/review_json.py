"""A review as JSON."""

from typing import Any

from arena.lab.review.code import MOVE_IN_PYTHON, advice_as_code, python_test
from arena.lab.review.facts import comparison
from arena.lab.review.leaks import FaultLeak, Leak
from arena.lab.review.review import Review
from arena.lab.review.words import leak_in_words, tell_in_words


def review_as_json(review: Review) -> dict[str, Any]:
    """Give a review as data for `json.dumps`."""
    facts = review._asdict()
    del facts["remedies"]
    return facts | {
        "rules": list(review.rules),
        "learner": review.learner._asdict() if review.learner else None,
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
