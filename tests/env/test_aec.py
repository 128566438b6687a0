import copy
from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from arena.env import action_mask, env, observe
from arena.env.encoding import bid_action
from arena.errors import ArenaError
from arena.game import Rules
from tests.env.support import BEYOND_BATCHES, TABLES, elo_reward, turn_of


@pytest.mark.filterwarnings("error", "ignore:Observation numpy array is all zeros")
@pytest.mark.parametrize(("seats", "rules"), [*TABLES, (3, BEYOND_BATCHES)])
def test_it_passes_pettingzoos_tests(seats, rules):
    api_test(env(seats, rules))
    seed_test(partial(env, seats, rules))


@pytest.mark.parametrize(("seats", "rules"), [*TABLES, (3, BEYOND_BATCHES)])
def test_agents_see_what_bots_do_and_are_paid_by_place(seats, rules):
    table, rng = env(seats, rules), np.random.default_rng(0)
    for seed in range(5):
        table.reset(seed=seed)
        game, paid = table.unwrapped._episode.game, {}
        for agent in table.agent_iter():
            seat = table.possible_agents.index(agent)
            seen, reward, is_out, _, info = table.last()
            if is_out:
                paid[seat] = reward
                assert (info, seen["action_mask"].any()) == ({"place": game.state.places[seat]}, False)
            else:
                assert (seat, reward) == (game.state.turn, 0)
                assert np.array_equal(seen["observation"], observe(turn_of(game, seat)))
                assert np.array_equal(seen["action_mask"], action_mask(turn_of(game, seat)))
            table.step(None if is_out else rng.choice(np.flatnonzero(seen["action_mask"])[:4]))
        assert paid == pytest.approx({seat: elo_reward(game.state.places, seat) for seat in range(seats)})


def test_an_illegal_action_is_a_fault_and_the_others_play_on():
    table = env(3, render_mode="ansi")
    table.reset(seed=0)
    opener = table.agent_selection
    table.step(0)
    why = "the opener must bid: there is no bid to call"
    assert (table.agent_selection, *table.last()[1:]) == (opener, -1, True, False, {"place": 3, "fault": why})
    assert table.render().startswith(f"{opener} is out for an illegal move: {why}.\nRound 2\n")
    table.step(None)
    assert len(table.agents) == 2
    assert table.last()[0]["action_mask"].any()


def test_a_foul_a_calza_and_a_high_stake_are_played_and_told():
    table = env(2, BEYOND_BATCHES, render_mode="ansi")
    table.reset(seed=0)
    episode = table.unwrapped._episode

    def ending(*actions):
        for action in actions:
            table.step(action)
        return table.render().splitlines()[0], sorted(episode.state.counts)

    assert ending(0)[1] == [2, 3]
    sixes = sum(episode._turn(seat).held(6) for seat in range(2))
    told, counts = ending(bid_action(sixes, 6), 1)
    assert (told.endswith("has no die to win back, and two calzas left."), counts) == (True, [2, 3])
    told, counts = ending(bid_action(5, 1), 0)
    assert ("loses three dice." in told, counts) == (True, [0, 2])


def test_a_game_is_told_in_words(capsys):
    table = env(rules=Rules(dice=1), render_mode="human")
    table.reset(seed=0)
    table.step(13)
    table.step(0)
    assert capsys.readouterr().out.splitlines()[4:] == [
        "Round 1",
        "  player_0 holds 1",
        "  player_1 holds 3",
        "  player_1 bids 2 x 6",
        "  player_0 is to move",
        "player_0 challenges two 6s, and the table holds one 6, counting one 1 as wild. "
        "The bid is false, so player_1 loses a die. player_1 is out.",
        "The game is over.",
        "  player_0 has place 1",
        "  player_1 has place 2",
    ]
    with pytest.raises(ArenaError, match="render_mode must be"):
        env(render_mode="rgb_array")


def test_a_copy_plays_on_by_itself():
    table = env()
    table.reset(seed=0)
    table.step(3)
    twin = copy.deepcopy(table.unwrapped)
    twin.step(0)
    assert twin.render() != table.render()
    table.step(0)
    assert twin.render() == table.render()
