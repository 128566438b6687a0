"""What a forecast is made from, with the times given."""

from collections import Counter
from types import SimpleNamespace

import pytest

from arena.engine import forecast
from arena.engine.paces import REFEREE_SECONDS_A_MOVE, Paces, moves_a_game
from arena.events import Forecast
from arena.referee.block import Identity
from arena.referee.records import Pace
from arena.workers.jobs import Progress

BOTS = Identity("a", "1"), Identity("b", "2")
MOVES = moves_a_game(2, 5)


def after_20_games(*, slowdown=1, a_move=1e-3, a_start=0.01):
    """Return the paces, and the time that a game has really taken."""
    paces = Paces(2, 5, 100)
    seconds_a_game = slowdown * MOVES * (a_move + REFEREE_SECONDS_A_MOVE)
    pace = Pace(1, 20, int(10 * MOVES), 1, a_start, 10 * MOVES * a_move)
    paces.observe(SimpleNamespace(bots=BOTS), Progress(0, 20, 20 * seconds_a_game + 2 * a_start, [pace, pace]))
    return paces, seconds_a_game


@pytest.mark.parametrize("slowdown", [1, 30])
def test_the_time_left_allows_for_the_wait_for_a_core(slowdown):
    paces, seconds_a_game = after_20_games(slowdown=slowdown)
    assert paces.seconds_left(dict.fromkeys(BOTS, 1000)) == pytest.approx(1000 * seconds_a_game, rel=0.1)


@pytest.mark.parametrize(
    ("a_move", "a_start", "words"),
    [(1e-5, 2.0, "at 2.0 s a start"), (1e-5, 0.001, "at under 0.1 ms a move"), (0.02, 2.0, "at 20 ms a move")],
)
def test_a_bots_cost_is_put_down_to_what_causes_it(a_move, a_start, words):
    paces, _ = after_20_games(a_move=a_move, a_start=a_start)
    assert words in paces.costs(dict.fromkeys(BOTS, 1000))[0].describe()


@pytest.mark.parametrize(
    ("may_stop_early", "seconds", "start"),
    [(False, 2, "Forecast: about "), (True, 2, None), (True, 11, "Forecast: it stops as soon as it can tell.")],
)
def test_the_longest_time_of_a_duel_is_told_only_once_it_goes_on(monkeypatch, may_stop_early, seconds, start):
    paces, _ = after_20_games(slowdown=30)
    games_left = Counter(dict.fromkeys(BOTS, 50_000))
    dispatcher = SimpleNamespace(games_left=games_left.copy, running=[], waiting=[], games_in_play=0, is_sampling=False)
    monkeypatch.setattr(forecast, "time", SimpleNamespace(monotonic=iter([0, seconds]).__next__))
    events = []
    forecaster = forecast.Forecaster(dispatcher, paces, events.append)
    forecaster.may_stop_early = may_stop_early
    forecaster.update(2)
    said = [event.describe() for event in events if isinstance(event, Forecast)]
    assert [words[: len(start or "")] for words in said] == ([start] if start else [])
