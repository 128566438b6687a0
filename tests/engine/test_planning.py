"""The order in which blocks are played, on simulated workers."""

from collections import Counter
from functools import partial

import pytest

from arena.events import Notice
from tests.engine.simulated import HANGS, Simulation

QUICK = {f"quick{number}": 0.0001 * (1 + number) for number in range(6)}


@pytest.fixture
def simulate(monkeypatch):
    return partial(Simulation, monkeypatch)


def blocks_by_match(simulation):
    return Counter(frozenset(names) for _, names, _ in simulation.finished)


@pytest.mark.parametrize("slots", [1, 2])
@pytest.mark.parametrize(
    "others",
    [{"a": 2.1}, {"a": 0.9, "z": 0.01}, {"a": HANGS}, {f"a{number}": 0.005 * 2**number for number in range(9)}],
    ids=["a sleeper", "two thinkers", "one that hangs", "nine"],
)
def test_slow_bots_delay_the_quick_matches_by_at_most_ten_seconds(simulate, slots, others):
    alone = simulate(QUICK, slots=slots).play()
    mixed = simulate(QUICK | others, slots=slots).play(alone.now + 10)
    assert sum(names <= QUICK.keys() for _, names, _ in mixed.finished) == len(alone.finished) == 30


def test_every_pairing_gets_a_block_before_any_gets_another_and_every_bot_plays_early(simulate):
    finished = simulate(QUICK, games=600).play().finished
    assert [number for *_, number in finished] == [0] * 15 + [1] * 15 + [2] * 15
    assert set().union(*(names for _, names, _ in finished[:3])) == QUICK.keys()


def test_a_slow_bot_plays_all_its_games_in_the_end(simulate):
    played = simulate({"a": 0.001, "b": 0.001, "slow": 0.01}, slots=2).play()
    assert list(blocks_by_match(played).values()) == [2, 2, 2]


def test_a_bot_that_hangs_is_tried_once(simulate):
    played = simulate(QUICK | {"a": HANGS}).play()
    assert len(played.finished) == 42
    assert played.now - played.last_finish(QUICK) < 24 + 30
    assert [event for event in played.events if "never starts" in event.describe()] == [
        Notice("a never starts (it hangs). It loses its games in this run without being tried again.", keys=("a",))
    ]


@pytest.mark.parametrize("slots", [1, 2, 4])
@pytest.mark.parametrize("max_time", [45, 70, 130])
def test_under_a_deadline_no_match_is_two_blocks_ahead_and_a_hopeless_bot_waits(simulate, slots, max_time):
    bots = {"a": 0.0001, "b": 0.0001, "c": 0.0005, "thinker": 0.004}
    played = simulate(bots | {"sleeper": 2}, slots=slots, games=100_000, max_time=max_time).play()
    counts = blocks_by_match(played)
    assert not any("sleeper" in names for names in counts)
    assert max(counts.values()) - (min(counts.values()) if len(counts) == 6 else 0) <= 1
    assert played.now > max_time / 2


def test_the_legs_of_a_last_block_share_the_cores(simulate):
    one, two = (simulate({"a": 0.001, "b": 0.001}, games=200, slots=slots).play().now for slots in (1, 2))
    assert two == pytest.approx(one / 2)


def test_a_quick_newcomer_pauses_a_slow_block_which_then_goes_on_from_there(simulate):
    bots = {"quick": 0.0001, "slow": 0.1}
    alone = simulate(bots, games=200).play().now
    league = simulate(bots, games=200).play(300)
    league.change(bots | {"new": 0.0001})
    league.play()
    assert league.last_finish({"quick", "new"}) < 305
    assert league.last_finish(bots) < alone + 25
    assert (league.most_paused, league.stopped) == (1, [])


def test_a_withdrawn_bots_block_is_stopped_at_once(simulate):
    league = simulate(QUICK | {"slow": 0.5}).play(100)
    league.change(QUICK)
    assert league.play().now == pytest.approx(100, abs=2)


@pytest.mark.parametrize(("old", "uploaded"), [(0.002, 0.002), (0.02, 0.002), (0.002, 0.02)])
def test_uploading_again_and_again_takes_at_most_about_half_the_time_from_the_others(simulate, old, uploaded):
    bots = dict.fromkeys("abcd", old)
    alone = simulate(bots).play().now
    league = simulate(bots)
    for version in range(int(alone * 2.5 / 25)):
        league.change(bots | {"x": uploaded, "y": uploaded}, x=version, y=version)
        league.play(25)
    assert sum(names <= bots.keys() for _, names, _ in league.finished) == 12
