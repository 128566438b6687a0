import pytest
from msgspec.structs import replace

from arena.report.one_scale import on_todays_scale, rescaled
from arena.store.history import PastRow, PastStandings
from arena.store.reader import Version


def table(day, anchor=None, **ratings):
    """`a1=1500` is version 1 of the bot a."""
    rows = [PastRow(1, key[0], elo, elo - 9, elo + 9, 20, 10, 0, True, key) for key, elo in ratings.items()]
    return PastStandings(f"2027-01-{day:02}", rows, anchor)


@pytest.mark.parametrize(
    ("tables", "shifts"),
    [
        ([table(1, a1=1600, b1=1400), table(2, a1=1500, b1=1300, c1=1700)], [-100, 0]),
        ([table(1, a1=1600, b1=1400), table(2, "b", a1=1200, b1=1000)], [-400, 0]),
        ([table(1, "b", a1=1200, b1=1000), table(2, a1=1600, b1=1400)], [400, 0]),
        ([table(1, "b", a1=1200, b1=1000), table(2, "b", a1=200, b1=0)], [-1000, 0]),
        ([table(1, "b", a1=1200, b1=1000), table(2, "a", a1=1000, b1=800)], [-200, 0]),
        ([table(1, a1=1500), table(2, a1=1600, b1=1400), table(3, "c", a1=900, b2=5, c1=1000)], [-600, -700, 0]),
        ([table(1, a1=1600, b1=1400), table(2, "c", a2=1200, c1=1000)], [None, 0]),
        ([table(1, "b", a1=1200, b1=1000), table(2, "b", a1=850, b2=1000)], [-350, 0]),
        ([table(1, a1=1600, b1=1400), table(2, a1=1425, b2=1575), table(3, "b", a1=850, b2=1000)], [-750, -575, 0]),
        ([table(1, "b", a1=1200, b1=1000), table(2, "b", a2=850, b2=1000)], [None, 0]),
    ],
    ids=[
        "no anchor",
        "set",
        "removed",
        "its rating changed",
        "another",
        "a newcomer",
        "nothing in common",
        "edited after it was named",
        "edited before it was named",
        "everybody edited",
    ],
)
def test_a_change_of_anchor_is_undone(tables, shifts):
    assert [run.shift for run in on_todays_scale(tables[:-1], tables[-1])] == shifts


@pytest.mark.parametrize(("key", "today"), [("a0", None), ("a1", 1200), ("a2", None), ("a3", 1300)])
def test_a_replaced_version_is_moved_only_if_a_finished_run_ties_it_to_today(key, today):
    history = [table(1, a0=1600, c1=1400), table(2, a1=1600, b1=1400), table(3, a3=1650, b1=1350)]
    runs = on_todays_scale(history, table(7, "b", a7=1200, b1=1000))
    moved = rescaled(Version(1, key, "2027-01-01", 1111, 1100, 1122, 5, True), "a", runs)
    assert (moved and (moved.elo, moved.low)) == (today and (today, today - 9))


def test_a_run_that_has_rated_nobody_yet_keeps_the_last_scale():
    runs = on_todays_scale([table(1, a1=1600, b1=1400), table(2, "b", a1=1200, b1=1000)], table(3))
    assert [run.shift for run in runs] == [-400, 0, 0]


def test_a_bot_that_never_wins_is_no_yardstick():
    tables = [table(1, a1=1600, b1=400), table(2, a1=1500, b1=900)]
    for past in tables:
        past.bots[1] = replace(past.bots[1], wins=0)
    assert on_todays_scale(tables[:1], tables[1])[0].shift == -100
