"""The tournament file's `marks`: what each result is worth."""

import re
from typing import NamedTuple

from arena.config.yaml_file import Value

_MOST_POINTS = 10_000


class Scheme(NamedTuple):
    beat: dict[str, float]  # the points for a verdict of yes, by the baseline's name
    undecided: float = 0.5  # the share of those for an undecided one
    rank: float = 0
    sound: float = 0
    late_per_day: float = 0  # a share of the mark

    @property
    def out_of(self) -> float:
        return round(sum(self.beat.values()) + self.rank + self.sound, 2)


def read_scheme(section: Value, homes: dict[str, str]) -> Scheme:
    values = section.mapping(Scheme._fields, homes)
    beat = _baselines(values.pop("beat")) if "beat" in values else {}
    shares = {key: _share(values.pop(key)) for key in ("undecided", "late_per_day") if key in values}
    return Scheme(beat, **shares, **{key: _points(value) for key, value in values.items()})


def _baselines(section: Value) -> dict[str, float]:
    if not section.is_mapping:
        raise section.error("beat must give each baseline its points, as in beat: {starter: 20, threshold: 30}")
    points: dict[str, float] = {}
    for name_node, node in section.node.value:
        name = Value(name_node, section.file, "a baseline's name")
        if name.text().casefold() in map(str.casefold, points):
            raise name.error(f"{name.text()} is under beat twice; remove one of them")
        points[name.text()] = _points(Value(node, section.file, f"the points for {name.text()}"))
    return points


def _points(value: Value) -> float:
    """Only 1.000 to 10.000 might have been meant as thousands, so those are refused."""
    text = value.text()
    if re.fullmatch(r"[1-9][.,]\d{3}|10[.,]000", text, re.ASCII):
        raise value.error(f"{value.key} is '{text}', which may mean thousands; write it with more or fewer decimals")
    found = re.fullmatch(r"\+?\d{1,5}([.,]\d{1,20})?", text, re.ASCII)
    if not found or float(text.replace(",", ".")) > _MOST_POINTS:
        raise value.error(f"{value.key} must be a number from 0 to {_MOST_POINTS}, not '{text}'")
    return float(text.replace(",", "."))


def _share(value: Value) -> float:
    found = re.fullmatch(r"(\d{0,3}(?:[.,]\d{1,9})?) ?(%?)", value.text(), re.ASCII)
    if found and found[1] and (share := float(found[1].replace(",", ".")) / (100 if found[2] else 1)) <= 1:
        return share
    raise value.error(f"{value.key} must be a share from 0 to 1, such as 0.1 or 10%, not '{value.text()}'")
