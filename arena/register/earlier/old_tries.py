"""Converts the result of a try that an earlier release played. Its lost games were words, and so they stay."""

import json
import re
from typing import Any

from msgspec import Raw


def as_kept_today(stored: bytes) -> Raw:
    """Give a stored result in today's shape."""
    old = json.loads(stored)
    result = {name: old[name] for name in ("message", "details", "status", "faults", "line") if name in old}
    if old.get("share"):
        result["score"] = _score(old)
    result["games_in_words"] = "\n\n".join(_game_in_words(game) for game in old.get("lost", []))
    return Raw(json.dumps(result).encode())


def _score(old: dict[str, Any]) -> dict[str, Any]:
    _, low, high = old["share"]
    verdict = "undecided"
    if low > old["even_share"]:
        verdict = "stronger"
    elif high < old["even_share"]:
        verdict = "weaker"
    rival = re.search(r"against (?:\d copies of )?(.*?): ", old["message"])
    return {
        "rival": rival[1] if rival else "its rival",
        "wins": old["wins"],
        "games": old["games"],
        "faults": old["faults"],
        "low": low,
        "high": high,
        "verdict": verdict,
        "seats": round(1 / old["even_share"]),
    }


def _game_in_words(game: dict[str, Any]) -> str:
    lines = [f"Game {game['number']}", game["caveat"], game["printed_first"]]
    for number, played in enumerate(game["rounds"], 1):
        hands = "; ".join(f"{who} has {' '.join(map(str, hand))}" for who, hand in played["hands"])
        lines += [f"Round {number}: {hands}", played["special"]]
        for move in played["moves"]:
            lines += [move["printed"], f"{move['who']} {move['words']}"]
        lines.append(played["ending"])
    lines.append(game["printed_last"])
    return "\n".join(filter(None, lines))
