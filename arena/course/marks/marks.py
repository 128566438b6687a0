"""Turns an entry's results into a mark, with the reason for each point."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.config.marking import Scheme
from arena.course.marks.results import Result
from arena.course.marks.verdicts import Beats
from arena.text import plural

SOUND_FAULTS = 0.01  # the share of its games in which a sound bot may fault


class Part(NamedTuple):
    name: str
    points: float
    out_of: float
    why: str


class Mark(NamedTuple):
    parts: list[Part]

    @property
    def points(self) -> float:
        """The parts are rounded first, so that they add up as they are shown."""
        return round(sum(part.points for part in self.parts), 2)


def work_out_mark(
    scheme: Scheme, baselines: Mapping[str, float | None], beats: Mapping[str, Beats], result: Result | None, days: int
) -> Mark:
    """Without a result, the work is missing or was refused."""
    parts = []

    def add(name: str, share: float, out_of: float | None, why: str) -> None:
        if out_of:
            parts.append(Part(name, round(share * out_of, 2), out_of, why if result else "No bot played."))

    for name, points in baselines.items():
        verdict = beats[name].verdict
        share = {"yes": 1, "no": 0, "undecided": scheme.undecided}[verdict]
        add(f"beat {name}", share, points, f"The verdict is {verdict}.")
    if result:
        above, level, others = result.place_in_class
        why = f"It is rated above {above:,} of {plural(others, 'other entry', 'other entries')}"
        why += f", and level with {level:,}, which counts half." if level else "."
        add("rank", (above + level / 2) / others if others else 1, scheme.rank, why)
        faults, games = result.faults_in_games
        why = f"It faulted in {faults:,} of {plural(games, 'game')}, and {SOUND_FAULTS:.0%} is allowed."
        add("sound", faults <= SOUND_FAULTS * games, scheme.sound, why)
    else:
        add("rank", 0, scheme.rank, "")
        add("sound", 0, scheme.sound, "")
    if result and days and scheme.late_per_day:
        share = min(1, days * scheme.late_per_day)
        why = f"It was {plural(days, 'day')} late, which takes off {100 * share:g}%."
        parts.append(Part("late", 0 - round(share * Mark(parts).points, 2), 0, why))
    return Mark(parts)
