"""A duel's result, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from arena.intake.check.incidents import describe_incident
from arena.lab.duels.contest import SIDES, Contest, Trial
from arena.lab.duels.gauntlet import Gauntlet
from arena.lab.duels.measure import Measurement
from arena.ratings.share import MOST_ELO, Share
from arena.report.formats import percent, text_table
from arena.text import listing


def duel_json(duel: Contest) -> dict[str, Any]:
    a, b = (duel.bots[side].origin for side in SIDES)
    played = {name: [counts[side] for side in SIDES] for name, counts in (("wins", duel.wins), ("faults", duel.faults))}
    result = {"a": a, "b": b, "verdict": duel.verdict, **lead_json(duel), "margin": duel.margin, "games": duel.games}
    result |= played | ({} if duel.not_worse is None else {"not_worse": duel.is_not_worse})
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


def lead_json(duel: Contest) -> dict[str, Any]:
    gap = dict(zip(("elo", "low", "high"), (round(each, 1) for each in duel.gap), strict=True))
    mean, low, high = (round(each, 4) for each in duel.lead)
    shares = [round(duel.shares[side], 4) for side in SIDES]
    return {**gap, "shares": shares, "lead": mean, "lead_low": low, "lead_high": high}


def duel_so_far(duel: Contest) -> str:
    return "A {:.1%}, B {:.1%}".format(*duel.shares.values())


def describe_duel(duel: Contest) -> str:
    rivals = ["", _by_rival(duel)] if isinstance(duel, Gauntlet) else []
    return "\n".join([_verdict(duel), *describe_lead(duel, *SIDES), *rivals, *describe_faults(duel)])


def describe_lead(duel: Contest, a: str, b: str) -> list[str]:
    """The share of games comes first. Elo stretches without end as a share nears all or none."""
    if isinstance(duel, Gauntlet):
        won = "won {:.1%} of" if duel.seats == 2 else "finished ahead of {:.1%} of its rivals in"
        lead = "{:+.1f} points (95% interval {:+.1f} to {:+.1f})".format(*(100 * each for each in duel.lead))
        games = f"{won.format(duel.shares['A'])} {duel.games // 2:,} games"
        share = f"{a} {games}, against {duel.shares['B']:.1%} for {b}: {lead}."
    else:
        mean, low, high = ((1 + each) / 2 for each in duel.lead)
        share = f"{a} won {mean:.1%} of {duel.games:,} games against {b} (95% interval {low:.1%} to {high:.1%})."
    elo, low, high = (round(each) for each in duel.gap)
    if MOST_ELO in (-low, high) and low * high <= 0:  # Such a figure would only confuse.
        return [share]
    if MOST_ELO in (-low, high):
        return [
            share,
            f"That is a gap of {low:+} Elo or above."
            if high == MOST_ELO
            else f"That is a gap of {high:+} Elo or below.",
        ]
    return [share, f"That is a gap of {elo:+} Elo ({low:+} to {high:+})."]


def measurement_json(trial: Measurement) -> dict[str, Any]:
    def figures(found: Share) -> dict[str, float]:
        return {key: round(getattr(found, key), 4) for key in ("share", "low", "high")}

    played = {"seats": trial.seats, "games": trial.games, "wins": trial.wins["A"], "faults": trial.faults["A"]}
    bots = {"bot": trial.bots["A"].origin, "against": [rival.origin for rival in trial.field.bots]}
    return {**bots, **played, "won": figures(trial.won.share()), "ahead": figures(trial.ahead.share())}


def describe_measurement(trial: Measurement) -> str:
    won, ahead = ("{:.1%} (95% interval {:.1%} to {:.1%})".format(*each.share()) for each in (trial.won, trial.ahead))
    rivals = listing(list(dict.fromkeys(rival.origin for rival in trial.field.bots)))
    lines = [
        f"{trial.bots['A'].origin} played {trial.games:,} games at {trial.seats} seats, against {rivals}.",
        f"It won {won}, where an equal would win {1 / trial.seats:.1%}.",
        *([f"Of its rivals, it finished ahead of {ahead}."] if trial.seats > 2 else []),
    ]
    return "\n".join([*lines, *describe_faults(trial)])


def describe_faults(duel: Trial) -> Iterator[str]:
    for name, bot in duel.bots.items():
        if incident := duel.first_incidents.get(name):
            yield f"\n{bot.origin} faulted or forfeited {duel.faults[name]:,} games. The first time:"
            yield describe_incident(incident, bot.program)


def _verdict(duel: Contest) -> str:
    a, b = (duel.bots[side].origin for side in SIDES)
    beats, where = ("does better than", " against these rivals") if isinstance(duel, Gauntlet) else ("beats", "")
    out_of_games = "Undecided after these games." if duel.is_length_fixed else "Undecided at --max-games."
    if duel.not_worse is not None and not duel.unplayable:
        behind = f"more than {duel.not_worse:g} Elo behind {b}{where}"
        if duel.is_not_worse:
            return f"Passed: {a} is no {behind}."
        return f"Failed: {a} {'is' if duel.gap.high < -duel.not_worse else 'may be'} {behind}."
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
