"""Editing the settings in a tournament file, however it is laid out."""

import re

import pytest

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.operations.settings.draft import draft_settings
from arena.operations.settings.values import values_of

LAYOUTS = [
    "bots: house:honest",
    "bots: []  # one\r\nrules: perudo  # two\r\n",
    "{bots: [house:honest, house:reader,], marks: {beat: {}, rank: }, deadline: }  # one",
    "bots:\n- house:honest  # one\n# two\nanchor: {bot: honest, elo: 1000}\nmarks:\n  beat:\n    Honest: 5  # three\n",
    "  Name: >\n    Long\n    name\n  # one\n  BOTS:\n    - house: honest\n    - name: shy\n      path: house:raw\n"
    "  # two\n  Limits:\n    Average MS: 3  # three\n    move_ms: 50\n  rules:\n  anchor: honest\n",
    "bots: [house:reader,  # one\n  house:honest  # two\n  ]\nmarks: {beat: {'house:honest': 1},  # three\n  sound: 2}",
]
CHANGES = [
    {"name": 'x", seed: 1, y: "\\ #z', "deadline": "2099-03-01 23:59 UTC+01:00", "seats": "3"},
    {"dice": "3", "opener": "next", "average_ms": "7", "rank": "2.5", "late_per_day": "12.5%"},
    {"house:guide": "yes", "beat:guide": "30", "house:honest": ""},
    {"house:honest": "", "house:reader": "", "average_ms": "", "deadline": ""},
]


def draft_of(tmp_path, text, wanted):
    file = tmp_path / "cup.yaml"
    file.write_bytes(text.encode())
    return draft_settings(LeaguePaths(file), wanted)


@pytest.mark.parametrize("text", LAYOUTS)
def test_each_setting_gets_its_value_and_all_else_stays(tmp_path, text):
    for wanted in CHANGES:
        draft = draft_of(tmp_path, text, wanted)
        expected = values_of(draft.old) | wanted
        if wanted.get("house:honest") == "":
            expected["beat:honest"] = ""
        assert values_of(draft.new) == {key: value for key, value in expected.items() if value or ":" not in key}
        assert draft.new.seed is None
        assert re.findall(r"# (one|two|three)", draft.data.decode()) == re.findall(r"# (\w+)", text)
        assert (b"\r\n" in draft.data) == ("\r\n" in text)


def test_a_name_with_lines_adds_no_key(tmp_path):
    assert draft_of(tmp_path, "bots: []", {"name": "a\nseed: 1\u2028b"}).data == b'bots: []\nname: "a seed: 1 b"'


def test_the_anchor_stays_in_the_league(tmp_path):
    text = "bots: [house:honest, house:reader]\nanchor: {bot: honest, elo: 1000}"
    anchor = draft_of(tmp_path, text, {"house:honest": ""}).new.anchor
    assert (anchor.bot, anchor.elo) == ("reader", 1000)
    assert draft_of(tmp_path, text, {"house:honest": "", "house:reader": ""}).new.anchor is None


@pytest.mark.parametrize("key", ["rank", "sound"])
def test_a_value_that_two_keys_share_is_left_to_an_editor(tmp_path, key):
    with pytest.raises(ArenaError, match="shares this value"):
        draft_of(tmp_path, "bots: []\nmarks: {rank: &points 5, sound: *points}", {key: "6"})
