"""A duel's result, in words and as JSON."""

from typing import Any

from arena.author.duel import Duel
from arena.report.formats import percent
from arena.report.incidents import describe_incident


def duel_json(duel: Duel) -> dict[str, Any]:
    gap = {key: round(value, 1) for key, value in duel.gap._asdict().items()}
    a, b = (bot.origin for bot in duel.bots)
    played = {"games": duel.games, "wins": duel.wins, "faults": duel.faults}
    return {"a": a, "b": b, "verdict": duel.verdict, **gap, "margin": duel.margin, **played}


def duel_so_far(duel: Duel) -> str:
    return "compared with B, A is {:+.0f} Elo ({:+.0f} to {:+.0f})".format(*duel.gap)


def describe_duel(duel: Duel) -> str:
    a, b = (bot.origin for bot in duel.bots)
    verdict = {
        "a_stronger": f"A is stronger: {a} beats {b}.",
        "b_stronger": f"B is stronger: {b} beats {a}.",
        "no_difference": f"No difference beyond the margin of {duel.margin:g} Elo, between {a} and {b}.",
        "undecided": "Undecided: neither bot can play." if duel.unplayable else "Undecided at --max-games.",
    }[duel.verdict]
    elo, low, high = duel.gap
    lines = [
        verdict,
        f"Compared with B, A is {elo:+.0f} Elo (95% interval {low:+.1f} to {high:+.1f}). "
        f"A won {duel.wins[0]:,} of {duel.games:,} games ({percent(duel.wins[0], duel.games)}).",
    ]
    for side, incident in sorted(duel.first_incidents.items()):
        bot = duel.bots[side]
        lines += ["", f"{bot.origin} faulted or forfeited {duel.faults[side]:,} games. The first time:"]
        lines.append(describe_incident(incident, bot.program))
    return "\n".join(lines)
