"""A duel's result, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from arena.author.duels.contest import SIDES, Contest
from arena.author.duels.gauntlet import Gauntlet
from arena.report.formats import percent, text_table
from arena.report.incidents import describe_incident


def duel_json(duel: Contest) -> dict[str, Any]:
    gap = {key: round(value, 1) for key, value in duel.gap._asdict().items()}
    a, b = (duel.bots[side].origin for side in SIDES)
    played = {name: [counts[side] for side in SIDES] for name, counts in (("wins", duel.wins), ("faults", duel.faults))}
    result = {"a": a, "b": b, "verdict": duel.verdict, **gap, "margin": duel.margin, "games": duel.games, **played}
    if not isinstance(duel, Gauntlet):
        return result
    against = [
        {
            "bot": rival.origin,
            "games": duel.met["A", rival.name],
            "ahead": [round(duel.ahead[side, rival.name] / duel.met[side, rival.name], 4) for side in SIDES],
        }
        for rival in duel.field.bots
    ]
    return {**result, "seats": duel.seats, "against": against}


def duel_so_far(duel: Contest) -> str:
    return "compared with B, A is {:+.0f} Elo ({:+.0f} to {:+.0f})".format(*duel.gap)


def describe_duel(duel: Contest) -> str:
    elo, low, high = duel.gap
    gap = f"Compared with B, A is {elo:+.0f} Elo (95% interval {low:+.1f} to {high:+.1f})."
    if isinstance(duel, Gauntlet):
        lines = [f"{gap} Each played {duel.games // 2:,} games, at {duel.seats} seats.", "", _by_rival(duel)]
    else:
        lines = [f"{gap} A won {duel.wins['A']:,} of {duel.games:,} games ({percent(duel.wins['A'], duel.games)})."]
    return "\n".join([_verdict(duel), *lines, *describe_faults(duel)])


def describe_faults(duel: Contest) -> Iterator[str]:
    for name, bot in duel.bots.items():
        if incident := duel.first_incidents.get(name):
            yield f"\n{bot.origin} faulted or forfeited {duel.faults[name]:,} games. The first time:"
            yield describe_incident(incident, bot.program)


def _verdict(duel: Contest) -> str:
    a, b = (duel.bots[side].origin for side in SIDES)
    beats, where = ("does better than", " against these rivals") if isinstance(duel, Gauntlet) else ("beats", "")
    out_of_games = "Undecided after these games." if duel.is_length_fixed else "Undecided at --max-games."
    return {
        "a_stronger": f"A is stronger{where}: {a} {beats} {b}.",
        "b_stronger": f"B is stronger{where}: {b} {beats} {a}.",
        "no_difference": f"No difference{where} beyond the margin of {duel.margin:g} Elo, between {a} and {b}.",
        "undecided": "Undecided: neither bot can play." if duel.unplayable else out_of_games,
    }[duel.verdict]


def _by_rival(duel: Gauntlet) -> str:
    rows = [
        [
            rival.origin,
            f"{duel.met['A', rival.name]:,}",
            *(percent(duel.ahead[side, rival.name], duel.met[side, rival.name]) for side in SIDES),
        ]
        for rival in duel.field.bots
    ]
    return text_table(["Rival", "Games each", "A finished ahead", "B finished ahead"], rows, "lrrr")
