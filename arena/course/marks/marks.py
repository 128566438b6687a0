"""Turns an entry's results into a mark, with the reason for each point."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from arena.config.marking import Scheme
from arena.course.marks.results import Place, Result
from arena.course.marks.verdicts import Beats
from arena.rounding import percentage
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
    parts = _for_baselines(scheme, baselines, result.beats if result else None)
    if scheme.rank:
        share, why = share_for_rank(result.place) if result else (0, _NO_BOT)
        if result and result.place:
            why += f" Its rating rests on {plural(result.row.games, 'game')}."
        parts.append(Part("rank", round(share * scheme.rank, 2), scheme.rank, why))
    if scheme.sound:
        parts.append(_for_soundness(scheme, result.faults_in_games if result else None))
    if result and days_late and scheme.late_per_day:
        share = min(1, days_late * scheme.late_per_day)
        why = f"It was {plural(days_late, 'day')} late, which takes off {100 * share:g}%."
        parts.append(Part("late", 0 - round(share * Mark(parts).points, 2), 0, why))
    return Mark(parts)


def mark_before_rank(scheme: Scheme, beats: Mapping[str, Beats], faults_in_games: tuple[int, int]) -> Mark:
    """Work out what a timely bot earns whatever the rest of the class does. `beats` goes by the scheme's names."""
    parts = _for_baselines(scheme, scheme.beat, beats)
    if scheme.sound:
        parts.append(_for_soundness(scheme, faults_in_games))
    return Mark(parts)


def _for_baselines(
    scheme: Scheme, baselines: Mapping[str, float | None], beats: Mapping[str, Beats] | None
) -> list[Part]:
    worth_points = {name: points for name, points in baselines.items() if points}
    return [_for_beating(name, points, scheme, beats[name] if beats else None) for name, points in worth_points.items()]


def _for_beating(baseline: str, points: float, scheme: Scheme, beats: Beats | None) -> Part:
    if beats is None:
        return Part("beat", 0, points, _NO_BOT, baseline)
    share = {"yes": 1, "no": 0, "undecided": scheme.undecided}[beats.verdict]
    why = f"The verdict is {beats.verdict}."
    if beats.share is not None:
        why += f" It finished ahead in {percentage(beats.share)} of {plural(beats.games, 'game')}."
    elif beats.verdict == "no":
        why += " It is the same bot as this baseline, and a bot doesn't beat itself."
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


def _for_soundness(scheme: Scheme, faults_in_games: tuple[int, int] | None) -> Part:
    if faults_in_games is None:
        return Part("sound", 0, scheme.sound, _NO_BOT)
    faults, games = faults_in_games
    why = f"It faulted in {faults:,} of {plural(games, 'game')}, and {SOUND_FAULTS:.0%} is allowed."
    share = 1 if faults <= SOUND_FAULTS * games else 0
    return Part("sound", round(share * scheme.sound, 2), scheme.sound, why)
