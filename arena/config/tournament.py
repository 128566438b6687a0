"""The tournament file."""

import unicodedata
from dataclasses import dataclass, field
from typing import Any

from arena.config import yaml_file
from arena.config.deadline import Deadline, read_time
from arena.config.marking import Scheme, read_scheme
from arena.config.params import Param, params_in_yaml
from arena.config.paths import LeaguePaths
from arena.config.yaml_file import Value
from arena.errors import ArenaError
from arena.game import Rules
from arena.game.dice import MAX_DICE
from arena.game.rules import LATER_OPTIONS, MAX_SEATS, MIN_SEATS, NAMED_RULES, ONES_OPTIONS, RULE_KEYS
from arena.referee.block import Limits
from arena.sandbox.packages import is_requirement
from arena.text import printable

MAX_GAMES = 10_000_000
DEFAULT_DEALS = 200
DEFAULT_ANCHOR_ELO = 1500.0

LISTING_KEYS = ("name", "path", "house", "params")
KEYS = (
    "name",
    "bots",
    "seats",
    "games",
    "matches_per_bot",
    "rules",
    "limits",
    "seed",
    "packages",
    "anchor",
    "deadline",
    "marks",
)
_LIMIT_RANGES = {
    "move_ms": (1, 600_000),
    "start_ms": (1, 600_000),
    "memory_mb": (16, 65_536),
    "average_ms": (1, 600_000),
}
_HOMES = {
    **dict.fromkeys(KEYS, "at the top level, with no indent"),
    **dict.fromkeys(RULE_KEYS, "under rules"),
    **dict.fromkeys(Scheme._fields, "under marks"),
    "params": "in an entry of bots, as in {name: shy, path: mybot.py, params: {doubt: 0.4}}",
    **dict.fromkeys(_LIMIT_RANGES, "under limits"),
}


@dataclass(frozen=True)
class Listing:
    """A line of `bots`: a path, a glob or house:NAME."""

    path: str
    name: str | None
    source: Value
    params: dict[str, Param] = field(default_factory=dict)


@dataclass(frozen=True)
class AnchorKey:
    bot: str
    elo: float
    source: Value


@dataclass(frozen=True)
class Tournament:
    paths: LeaguePaths
    name: str
    listings: list[Listing]
    seats: int
    deals: int
    matches_per_bot: int | None
    rules: Rules
    limits: Limits
    seed: str | None
    packages: tuple[str, ...]
    anchor: AnchorKey | None
    deadline: Deadline | None
    marks: Scheme | None


def read_tournament(paths: LeaguePaths) -> Tournament:
    return parse_tournament(read_bytes(paths), paths)


def read_bytes(paths: LeaguePaths) -> bytes:
    """Read the tournament file, or enough of it to show that it is too large."""
    try:
        with paths.file.open("rb") as file:
            return file.read(yaml_file.MAX_BYTES + 1)
    except OSError as error:
        raise ArenaError(f"{paths.file} can't be read: {error.strerror}") from None


def parse_tournament(data: bytes, paths: LeaguePaths) -> Tournament:
    """Read these bytes as if the tournament file held them."""
    values = yaml_file.parse(data, str(paths.file)).mapping(KEYS, _HOMES)
    if "bots" not in values:
        raise ArenaError(f"{paths.file}: there is no list of bots; add a line such as bots: [house:threshold, my.py]")
    seats = values["seats"].integer(MIN_SEATS, MAX_SEATS) if "seats" in values else 2
    games = values["games"].integer(1, MAX_GAMES) if "games" in values else DEFAULT_DEALS * seats
    name = values["name"].text() if "name" in values else ""
    return Tournament(
        paths=paths,
        name=unicodedata.normalize("NFC", " ".join(name.split()) or printable(paths.file.stem)),
        listings=[_listing(item) for item in values["bots"].items()],
        seats=seats,
        deals=-(-games // seats),
        matches_per_bot=values["matches_per_bot"].integer(1, 100_000) if "matches_per_bot" in values else None,
        rules=_rules(values["rules"], _HOMES) if "rules" in values else Rules(),
        limits=_limits(values["limits"]) if "limits" in values else Limits(),
        seed=_seed(values["seed"]) if "seed" in values else None,
        packages=_packages(values["packages"]) if "packages" in values else (),
        anchor=_anchor(values["anchor"]) if "anchor" in values else None,
        deadline=_deadline(values["deadline"]) if "deadline" in values else None,
        marks=read_scheme(values["marks"], _HOMES) if "marks" in values else None,
    )


def _listing(item: Value) -> Listing:
    if not item.is_mapping:
        return Listing(item.text(), None, item)
    values = item.mapping(LISTING_KEYS, _HOMES)
    if ("path" in values) == ("house" in values):
        raise item.error("an entry needs one path, as in {name: Rusty, path: ../bots/rusty.py}")
    # `- house: champion`, with a space, is a mapping to YAML.
    path = values["path"].text() if "path" in values else f"house:{values['house'].text()}"
    params = params_in_yaml(values["params"]) if "params" in values else {}
    return Listing(path, values["name"].text() if "name" in values else None, item, params)


def rules_in_text(text: str, source: str) -> Rules:
    """Read text as the value of the key `rules`. Errors name `source` where they would name the file and line."""
    try:
        root = yaml_file.parse(text.encode(errors="backslashreplace"), source)
        return _rules(Value(root.node, source, "rules"), homes={})
    except ArenaError as error:
        raise ArenaError(str(error).replace(f"{source}, line 1:", f"{source}:", 1)) from None


def _rules(section: Value, homes: dict[str, str]) -> Rules:
    if not section.is_mapping:
        return NAMED_RULES[section.choice(NAMED_RULES)]
    options: dict[str, Any] = {}
    for key, value in section.mapping(RULE_KEYS, homes).items():
        choices = {"ones": ONES_OPTIONS, "spot_on": (True, False), **LATER_OPTIONS}.get(key)
        options[key] = (
            value.integer(1, MAX_DICE) if not choices else value.boolean() if True in choices else value.choice(choices)
        )
    try:
        (rules := Rules(**options)).require_playable()
    except ValueError as error:
        raise section.error(str(error)) from None
    return rules


def _limits(section: Value) -> Limits:
    values = section.mapping(_LIMIT_RANGES, _HOMES)
    return Limits(**{key: value.integer(*_LIMIT_RANGES[key]) for key, value in values.items()})


def _anchor(value: Value) -> AnchorKey:
    values = value.mapping(("bot", "elo"), _HOMES) if value.is_mapping else {"bot": value}
    if "bot" not in values:
        raise value.error("anchor needs a bot's name, as in anchor: {bot: threshold, elo: 1500}")
    return AnchorKey(
        values["bot"].text(), values["elo"].number(-10_000, 10_000) if "elo" in values else DEFAULT_ANCHOR_ELO, value
    )


def _deadline(value: Value) -> Deadline:
    text = value.text()
    try:
        return read_time(text)
    except ArenaError as error:
        raise value.error(str(error)) from None


def _packages(section: Value) -> tuple[str, ...]:
    packages = set()
    for item in section.items():
        # Without brackets, `packages: scipy, pandas` is one value to YAML.
        for text in [item.text()] if is_requirement(item.text()) else item.text().replace(",", " ").split():
            if not is_requirement(text):
                raise item.error(f"'{text}' is not a package's name; write them as in packages: [scipy, scikit-learn]")
            packages.add(text)
    return tuple(sorted(packages))


def given_seed(seed: int | str | None) -> str | None:
    """Read a seed that a caller gave. Bytes that aren't UTF-8 are spelt out, so that it can be hashed and stored."""
    if seed is None:
        return None
    if not (text := str(seed).strip()):
        raise ArenaError("the seed must be a number or some text")
    return text.encode(errors="backslashreplace").decode()


def _seed(value: Value) -> str:
    # Taken as text, either would be a fixed seed that anyone can guess, and that the organiser didn't mean to set.
    if value.node.tag.endswith(":null") or not value.text():
        raise value.error("seed must be a number or some text; for a secret random seed, remove the line")
    return value.text()
