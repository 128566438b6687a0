"""Turns an entry's results into a mark, with the reason for each point."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from arena.config.marking import Scheme
from arena.course.marks.results import Place, Result
from arena.text import plural

SOUND_FAULTS = 0.01  # the share of its games in which a sound bot may fault
_NO_BOT = "No bot played."


class Part(NamedTuple):
    kind: Literal["beat", "rank", "sound", "late"]
    points: float
    out_of: float
    why: str
    baseline: str | None = None

    @property
    def name(self) -> str:
        return f"{self.kind} {self.baseline}" if self.baseline else self.kind


class Mark(NamedTuple):
    parts: list[Part]

    @property
    def points(self) -> float:
        """The parts are rounded first, so that they add up as they are shown."""
        return round(sum(part.points for part in self.parts), 2)


def work_out_mark(scheme: Scheme, baselines: Mapping[str, float | None], result: Result | None, days_late: int) -> Mark:
    """Without a result, the work is missing or was refused."""
    parts = [_for_beating(name, points, scheme, result) for name, points in baselines.items() if points]
    if scheme.rank:
        share, why = share_for_rank(result.place) if result else (0, _NO_BOT)
        if result and result.place:
            why += f" Its rating rests on {plural(result.row.games, 'game')}."
        parts.append(Part("rank", round(share * scheme.rank, 2), scheme.rank, why))
    if scheme.sound:
        share, why = _share_for_soundness(result) if result else (0, _NO_BOT)
        parts.append(Part("sound", round(share * scheme.sound, 2), scheme.sound, why))
    if result and days_late and scheme.late_per_day:
        share = min(1, days_late * scheme.late_per_day)
        why = f"It was {plural(days_late, 'day')} late, which takes off {100 * share:g}%."
        parts.append(Part("late", 0 - round(share * Mark(parts).points, 2), 0, why))
    return Mark(parts)


def _for_beating(baseline: str, points: float, scheme: Scheme, result: Result | None) -> Part:
    if result is None:
        return Part("beat", 0, points, _NO_BOT, baseline)
    beats = result.beats[baseline]
    share = {"yes": 1, "no": 0, "undecided": scheme.undecided}[beats.verdict]
    why = f"The verdict is {beats.verdict}."
    if beats.share is not None:
        why += f" It finished ahead in {beats.share:.1%} of {plural(beats.games, 'game')}."
    return Part("beat", round(share * points, 2), points, why, baseline)


def share_for_rank(place: Place | None) -> tuple[float, str]:
    """Give the share of the rank points that a place earns, and why."""
    if place is None:
        return 0, "It is no student's bot, so it has no rank in the class."
    others = plural(place.others, "other entry", "other entries")
    if place.clearly_below is None or place.tied is None:
        beaten, ties = place.below, place.level
        why = f"It is rated above {beaten:,} of {others}"
        why += f", and level with {ties:,}, which counts half." if ties else "."
    else:
        beaten, ties = place.clearly_below, place.tied
        why = f"It is clearly above {beaten:,} of {others}"
        why += f", and the games can't tell it from {ties:,}. A tie counts half." if ties else "."
    return (beaten + ties / 2) / place.others if place.others else 1, why


def _share_for_soundness(result: Result) -> tuple[float, str]:
    faults, games = result.faults_in_games
    why = f"It faulted in {faults:,} of {plural(games, 'game')}, and {SOUND_FAULTS:.0%} is allowed."
    return 1 if faults <= SOUND_FAULTS * games else 0, why
