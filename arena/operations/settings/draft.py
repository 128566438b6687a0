"""Makes the text of a tournament file with some settings changed. It writes nothing."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.editing import Document, as_scalar
from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament, parse_tournament, read_bytes
from arena.errors import ArenaError
from arena.game.rules import RULE_KEYS, Rules
from arena.intake.bots import HOUSE, name_key
from arena.operations.settings.values import (
    BEAT,
    SETTINGS,
    BadSetting,
    baselines_of,
    house_key,
    label_of,
    points_key,
    rule_values,
    value_in_words,
    values_of,
)
from arena.register.ledger.facts import SettingChange
from arena.text import is_unsafe

LONGEST_VALUE = 100


class Draft(NamedTuple):
    old: Tournament
    new: Tournament
    data: bytes
    changes: list[SettingChange]


def read_settings(paths: LeaguePaths) -> tuple[bytes, Tournament]:
    """Read the file as it is now. A mistake in it is refused with what to do about it."""
    try:
        data = read_bytes(paths)
        tournament = parse_tournament(data, paths)
        baselines_of(tournament)
    except ArenaError as error:
        raise ArenaError(
            f"the league's file has a mistake, which must be put right in a text editor on the league's machine "
            f"before settings can be changed here.\n{error}"
        ) from None
    return data, tournament


def draft_settings(paths: LeaguePaths, wanted: Mapping[str, str]) -> Draft:
    """Give these settings their new texts, and leave all else as it is. A refusal names the setting at fault."""
    data, old = read_settings(paths)
    wanted = _checked(old, wanted)
    try:
        new_data = _edited(data, old, wanted)
        new = parse_tournament(new_data, paths)
    except ArenaError as error:
        raise BadSetting(_at_fault(data, old, wanted, error), _without_its_line(error, paths)) from None
    changes = _changes(old, new)
    _require_no_other_change(old, new, changes, wanted)
    if _anchor_of(old) != _anchor_of(new):
        changes.append(SettingChange("anchor", "The bot that keeps its rating", _anchor_of(old), _anchor_of(new)))
    return Draft(old, new, new_data, changes)


def _checked(old: Tournament, wanted: Mapping[str, str]) -> dict[str, str]:
    """Refuse all but the safe settings. A house bot that is taken out loses its points."""
    baselines = baselines_of(old)
    optional = [baseline for baseline in baselines if baseline.is_optional]
    known = {*SETTINGS, *(bot.points_key for bot in baselines), *(bot.plays_key for bot in optional)}
    tidy = {key: " ".join(text.split()) for key, text in wanted.items()}
    for key, text in tidy.items():
        if key not in known:
            raise BadSetting(key, f"'{key[:LONGEST_VALUE]}' is no setting that can be changed here")
        if len(text) > LONGEST_VALUE or any(map(is_unsafe, text)):
            raise BadSetting(key, f"this can have at most {LONGEST_VALUE} characters, and no control codes")
    if "name" in tidy and not name_key(tidy["name"]):
        raise BadSetting("name", "give the league a name, which heads each of its pages")
    now = values_of(old)
    for bot in optional:
        if tidy.get(bot.plays_key) == "":
            tidy[bot.points_key] = ""
        elif tidy.get(bot.points_key) and not tidy.get(bot.plays_key, now[bot.plays_key]):
            raise BadSetting(bot.points_key, f"{bot.name} doesn't play, so nobody can beat it; tick it first")
    return tidy


def _edited(data: bytes, old: Tournament, wanted: Mapping[str, str]) -> bytes:
    document = Document(data, str(old.paths.file))
    rules = document.get("rules")
    if rules and not rules.is_mapping and wanted.keys() & RULE_KEYS:
        document.put(["rules"], _spelt_out(old.rules))
    names = {baseline.points_key: baseline.name for baseline in baselines_of(old)}
    names |= {points_key(name): name for name in (old.marks.beat if old.marks else ())}  # as the file spells them
    for key, text in wanted.items():
        if key.startswith(HOUSE):
            continue
        keys = ["marks", "beat", names[key]] if key.startswith(BEAT) else [*filter(None, [SETTINGS[key].section]), key]
        if text:
            document.put(keys, as_scalar(text))
        else:
            document.remove(keys)
    _change_house_bots(document, old, wanted)
    return document.as_bytes()


def _spelt_out(rules: Rules) -> str:
    usual = rule_values(Rules())
    options = [f"{key}: {text}" for key, text in rule_values(rules).items() if text != usual[key]]
    return f"{{{', '.join(options)}}}"


def _change_house_bots(document: Document, old: Tournament, wanted: Mapping[str, str]) -> None:
    """If the anchor leaves, another house bot takes its place."""
    listed = [house_key(listing) for listing in old.listings]
    joining = [key for key, text in wanted.items() if key.startswith(HOUSE) and text and key not in listed]
    leaving = [key for key in listed if key and wanted.get(key) == ""]
    for key in joining:
        document.append("bots", key)
    for position in sorted(map(listed.index, leaving), reverse=True):
        document.remove_item("bots", position)
    if old.anchor and HOUSE + name_key(old.anchor.bot).removeprefix(HOUSE) in leaving:
        staying = [key for key in [*listed, *joining] if key and key not in leaving]
        if staying:
            keys = ["anchor", "bot"] if old.anchor.source.is_mapping else ["anchor"]
            document.put(keys, staying[0].removeprefix(HOUSE))
        else:
            document.remove(["anchor"])


def _at_fault(data: bytes, old: Tournament, wanted: Mapping[str, str], error: ArenaError) -> str:
    """Find the setting that alone gives this error. Only two rules can be wrong together, and one of them is calza."""
    for key, text in wanted.items():
        try:
            parse_tournament(_edited(data, old, {key: text}), old.paths)
        except ArenaError as own_error:
            if _without_its_line(own_error, old.paths) == _without_its_line(error, old.paths):
                return key
    return "calza" if "calza" in str(error) else ""


def _without_its_line(error: ArenaError, paths: LeaguePaths) -> str:
    """The line is one of a text that was never saved."""
    return re.sub(rf"^{re.escape(str(paths.file))}, line \d+: ", "", str(error))


def _changes(old: Tournament, new: Tournament) -> list[SettingChange]:
    before = values_of(old)
    after = values_of(new)
    changes = []
    for key in dict.fromkeys([*before, *after]):
        if before[key] != after[key]:
            old_words = value_in_words(key, before[key])
            new_words = value_in_words(key, after[key])
            changes.append(SettingChange(key, label_of(key), old_words, new_words))
    return changes


def _require_no_other_change(
    old: Tournament, new: Tournament, changes: list[SettingChange], wanted: Mapping[str, str]
) -> None:
    """An alias makes two keys share one value, so that an edit of one would reach the other."""
    allowed = {*wanted, "games"} if "seats" in wanted else set(wanted)  # Games are rounded to a multiple of the seats.
    if _all_else(old) != _all_else(new) or any(change.key not in allowed for change in changes):
        raise ArenaError(
            f"{old.paths.file} shares this value with another setting, by & and *; change it in a text editor"
        )


def _all_else(tournament: Tournament) -> tuple[object, ...]:
    bots = [(listing.path, listing.name, listing.params) for listing in tournament.listings if not house_key(listing)]
    return bots, tournament.seed, tournament.packages, replace(tournament.limits, average_ms=None)


def _anchor_of(tournament: Tournament) -> str:
    return tournament.anchor.bot if tournament.anchor else ""
