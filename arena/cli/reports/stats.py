"""What `arena stats` prints for a person."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping

from arena.config.paths import LeaguePaths
from arena.course.marks.verdicts import Beats
from arena.intake.check.incidents import describe_usage
from arena.intake.check.quoting import log_tail
from arena.referee.block import Identity
from arena.report.formats import percent, text_table
from arena.report.habits import LOSSES, ODDS_BANDS, Habits
from arena.report.standings import caveats, elo_text, fault_summary
from arena.report.stats import LOG_LINES, FormerBot, Stats
from arena.store.reader import Version
from arena.terminal.commands import command_on
from arena.text import to_the_minute

_MOST_BANDS = 5


def stats_as_text(stats: Stats | FormerBot, paths: LeaguePaths) -> str:
    """Tell where a bot's dice go, why it faulted, and which versions it has had."""
    if isinstance(stats, FormerBot):
        return f"{stats.name} is no longer in the league.\n\n{_versions(stats.versions, None)}"
    row = stats.row
    own = stats.own
    heading = [
        f"{row.name}: rank {row.rank} of {len(stats.standings.bots)}, Elo {elo_text(row)}, "
        f"won {row.wins:,} of {row.games:,} games ({percent(row.wins, row.games)})",
        *caveats(stats.standings),
        "Field is the same figure for all the other bots together.",
    ]
    if own.games < row.games:
        heading.append(f"Its moves are counted in a sample of {own.games:,} games.")
    rivals = [[name, f"{games:,}", percent(points, games), lost or "-"] for name, games, points, lost in stats.rivals]
    sections = [
        "\n".join(heading),
        *_play(own, stats.field),
        text_table(["Rival", "Games", "Finished ahead", "A game that it lost"], rivals, "lrrl"),
        _stages(stats),
        describe_usage(stats.notes, stats.limits),
        f"{fault_summary(row)}." if row.faults else "",
        *(group.as_text() for group in stats.faults),
        "\n".join(log_tail(stats.log, LOG_LINES)),
        _versions(stats.versions, stats.bot) if stats.versions else "",
        f"To see a game: {command_on(paths, 'replay', 'GAME')}\n"
        f"To see what to change: {command_on(paths, 'review', row.name)}",
    ]
    return "\n\n".join(filter(None, sections))


def verdicts_as_text(beats: Mapping[str, Beats]) -> str:
    lines = []
    for baseline, verdict in beats.items():
        games = f", in {verdict.games:,} games" if verdict.games else ""
        lines.append(f"Beats {baseline}: {verdict.in_words()}{games}")
    return "\n".join(lines)


def _play(own: Habits, field: Habits) -> Iterator[str]:
    def both(share: Callable[[Habits], tuple[int, int]]) -> list[str]:
        return [percent(*share(own)), percent(*share(field))]

    def loss_row(cause: str) -> list[str]:
        return [LOSSES[cause], f"{own.dice_lost[cause]:,}", *both(lambda h: (h.dice_lost[cause], h.dice_lost.total()))]

    def odds_row(band: int) -> list[str]:
        called = both(lambda h: (h.challenged[band], h.faced[band]))
        right = both(lambda h: (h.challenged_rightly[band], h.challenged[band]))
        return [ODDS_BANDS[band], f"{own.faced[band]:,}", *called, *right]

    def dice_row(dice: int) -> list[str]:
        _, rounds = own.rounds_lost([dice])
        return [str(dice), f"{rounds:,}", *both(lambda h: h.rounds_lost([dice]))]

    yield text_table(["It lost a die because", "Dice", "Share", "Field"], list(map(loss_row, LOSSES)), "lrrr")
    moves = [
        ["bids that were false", f"{own.false_bids:,}", *both(lambda h: (h.false_bids, h.bids))],
        ["bids under 50% by its own dice", f"{own.long_shots:,}", *both(lambda h: (h.long_shots, h.bids))],
        ["spot ons that were right", f"{own.right_spot_ons:,}", *both(lambda h: (h.right_spot_ons, h.spot_ons))],
    ]
    if own.dice_won_back or field.dice_won_back:
        won_back = both(lambda h: (h.dice_won_back, h.spot_ons))
        moves.append(["spot ons that won a die back", f"{own.dice_won_back:,}", *won_back])
    yield text_table(["Its moves", "Times", "Share", "Field"], moves, "lrrr")
    header = ["Odds of the bid it faced", "Times", "Challenged", "Field", "Rightly", "Field"]
    yield text_table(header, list(map(odds_row, range(len(ODDS_BANDS)))), "lrrrrr")
    by_dice = list(map(dice_row, own.hand_sizes))
    yield text_table(["Dice left", "Rounds", "Lost a die", "Field"], by_dice, "lrrr")
    yield _by_both_counts(own, field)


def _by_both_counts(own: Habits, field: Habits) -> str:
    """Tabulate the rounds lost by the bot's dice and by those of all its rivals together."""
    most_held = max(own.hand_sizes, default=1)
    most_faced = max((rivals for _, rivals in own.rounds_by_counts), default=1)
    rows = []
    for held, faced in itertools.product(_bands(most_held), _bands(most_faced)):
        lost, rounds = own.rounds_lost(held, faced)
        if rounds:
            label = f"{_band_in_words(held)} against {_band_in_words(faced)}"
            rows.append([label, f"{rounds:,}", percent(lost, rounds), percent(*field.rounds_lost(held, faced))])
    return text_table(["Its dice against its rivals'", "Rounds", "Lost a die", "Field"], rows, "lrrr")


def _bands(most: int) -> list[range]:
    """Split the counts from 1 to `most` into a few bands, the highest first, so that a large table stays readable."""
    width = math.ceil(most / _MOST_BANDS)
    return [range(first, min(first + width, most + 1)) for first in reversed(range(1, most + 1, width))]


def _band_in_words(band: range) -> str:
    return str(band[0]) if len(band) == 1 else f"{band[0]}-{band[-1]}"


def _stages(stats: Stats) -> str:
    if len(stats.stages) < 2:
        return ""
    rows = [
        [f"games {first} to {last}", f"{games:,}", percent(wins, games)] for first, last, games, wins in stats.stages
    ]
    is_sample = sum(stage.games for stage in stats.stages) < stats.row.games
    return text_table(["Stage of the leg", "Games sampled" if is_sample else "Games", "Won"], rows, "lrr")


def _versions(versions: list[tuple[Version, bool]], current: Identity | None) -> str:
    rows = []
    for version, is_on_the_scale in versions:
        number = f"{version.number} (current)" if current and version.hash == current.hash else str(version.number)
        rating = _rating_of(version, is_on_the_scale)
        rows.append([number, version.hash[:12], to_the_minute(version.entered), rating, f"{version.games or 0:,}"])
    return text_table(["Version", "Hash", "Entered (UTC)", "Elo that it had", "Games"], rows, "lllrr")


def _rating_of(version: Version, is_on_the_scale: bool) -> str:
    if None in (version.elo, version.low, version.high):
        return "unrated"
    words = f"{version.elo:.0f} ({version.low:.0f} to {version.high:.0f})"
    if version.is_provisional:
        words += ", provisional"
    if not is_on_the_scale:
        words += ", on the scale of its day"
    return words
