"""Tries as scripts and pages get them."""

from typing import Any

from arena.game import Rules
from arena.jobs.kept_tries import Try
from arena.lab.tries.result import LostGame, Score, TryResult
from arena.lab.tries.words import headline
from arena.program import File
from arena.register.drafts import TextFile
from arena.rounding import percentage
from arena.text import printable, timestamp
from arena.web.site.replays import Packer, view_for_a_page


def figures_of(kept: Try, result: TryResult) -> dict[str, object]:
    """Give what a try's JSON adds to an upload's."""
    no_games = {"games": 0, "wins": 0, "faults": result.faults, "low": 0.0, "high": 1.0, "verdict": "undecided"}
    return {
        **(_figures(result.score) if result.score else no_games),
        "previous": _figures(result.change) if result.change else None,
        "address": f"tries/{kept.task.adds_to or kept.job.address}",
    }


def _figures(score: Score) -> dict[str, object]:
    return {name: getattr(score, name) for name in ("games", "wins", "faults", "low", "high", "verdict")}


def as_a_row(kept: Try, result: TryResult) -> dict[str, object]:
    """Sum a try up for the list."""
    score = result.score
    trouble = "Faulted" if result.faults else ""
    return {
        "address": f"tries/{kept.job.address}",
        "number": kept.task.number,
        "time": timestamp(kept.job.added),
        "won": f"{percentage(score.share)} against {score.rival}" if score else "No games",
        "share": score.share if score else 0,
        "words": trouble or (headline(result.change, result) if result.change else ""),
        "verdict": "weaker" if trouble else (result.change.verdict if result.change else "undecided"),
        "can_be_played": kept.can_be_played,
    }


def for_the_editor(files: list[File]) -> list[TextFile] | None:
    """Give the files as text, or None if one of them is not, as a zip isn't."""
    if any(b"\0" in file.data for file in files):
        return None
    try:
        return [TextFile(file.path, file.data.decode()) for file in files]
    except UnicodeDecodeError:
        return None


def for_the_viewer(game: LostGame) -> dict[str, Any]:
    """Give a game as the replay viewer takes it, with the draft's prints."""
    record = game.record
    packer = Packer()
    told = packer.game(view_for_a_page(Rules(**game.rules), len(game.bots)), record.rounds, record.places)
    return {
        "id": game.id,
        "bots": game.bots,
        "deal": record.deal,
        "leg": record.leg,
        **told,
        **packer.tables(),
        "prints": {f"{made.round + 1} {made.bids_before}": printable(made.text) for made in game.prints},
        "printed_first": printable(game.printed_first),
        "printed_last": printable(game.printed_last),
    }
