"""What `arena stats` prints for a program: the same facts, as counts."""

from dataclasses import asdict
from typing import Any

from msgspec import to_builtins

from arena.intake.check.incidents import measure_usage
from arena.intake.check.quoting import last_lines
from arena.report.habits import LOSSES, ODDS_BANDS, Habits
from arena.report.standings import caveats
from arena.report.stats import LOG_LINES, FormerBot, Stats
from arena.store.reader import Version

_TOTALS = ("games", "bids", "false_bids", "long_shots", "spot_ons", "right_spot_ons", "dice_won_back")


def stats_as_json(stats: Stats | FormerBot) -> dict[str, Any]:
    if isinstance(stats, FormerBot):
        return {"name": stats.name, "in_league": False, "versions": _versions(stats.versions, None)}
    usage = measure_usage(stats.notes)
    return {
        "name": stats.row.name,
        "in_league": True,
        "standing": asdict(stats.row),
        "bots": len(stats.standings.bots),
        "caveats": list(caveats(stats.standings)),
        "habits": _habits(stats.own),
        "field": _habits(stats.field),
        "rivals": [rival._asdict() for rival in stats.rivals],
        "stages": [stage._asdict() for stage in stats.stages],
        "moves": sum(each.moves for each in stats.notes),
        "usage": usage._asdict() if usage else None,
        "limits": to_builtins(stats.limits),
        "faults": [group._asdict() for group in stats.faults],
        "log": last_lines(stats.log, LOG_LINES),
        "versions": _versions(stats.versions, stats.bot.hash),
    }


def _habits(habits: Habits) -> dict[str, Any]:
    return {name: getattr(habits, name) for name in _TOTALS} | {
        "dice_lost": {cause: habits.dice_lost[cause] for cause in LOSSES},
        "by_odds": [
            {
                "odds": label,
                "faced": habits.faced[band],
                "challenged": habits.challenged[band],
                "rightly": habits.challenged_rightly[band],
            }
            for band, label in enumerate(ODDS_BANDS)
        ],
        "by_dice": [_with_so_many_dice(habits, dice) for dice in habits.hand_sizes],
        "by_counts": [
            {"dice": own, "rival_dice": rivals, "rounds": rounds, "lost": habits.losses_by_counts[own, rivals]}
            for (own, rivals), rounds in sorted(habits.rounds_by_counts.items(), reverse=True)
        ],
    }


def _with_so_many_dice(habits: Habits, dice: int) -> dict[str, int]:
    lost, rounds = habits.rounds_lost([dice])
    return {"dice": dice, "rounds": rounds, "lost": lost}


def _versions(versions: list[tuple[Version, bool]], current: str | None) -> list[dict[str, Any]]:
    fields = "number", "hash", "entered", "elo", "low", "high", "games"
    return [
        {name: getattr(each, name) for name in fields}
        | {
            "provisional": bool(each.is_provisional),
            "current": each.hash == current,
            "on_todays_scale": is_on_the_scale,
        }
        for each, is_on_the_scale in versions
    ]
