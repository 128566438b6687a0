import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from arena.env import SoloEnv, action_mask, observe
from arena.errors import ArenaError
from arena.game import Rules
from tests.commands import sdk_bot, write
from tests.env.support import dicey, elo_reward, turn_of

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:.*not having a spec")
SHORT = Rules(dice=2)


def play(solo, games, seed=0):
    """All that the learner was given, playing one of its lowest actions."""
    rng, given = np.random.default_rng(0), []
    for number in range(games):
        (seen, info), over = solo.reset(seed=None if number else seed), False
        while not over:
            game = solo._episode.game
            turn = turn_of(game, game.state.turn)
            assert np.array_equal(seen, observe(turn))
            assert np.array_equal([info["action_mask"], solo.action_masks()], [action_mask(turn)] * 2)
            seen, reward, over, _, info = solo.step(rng.choice(np.flatnonzero(info["action_mask"])[:4]))
            assert seen in solo.observation_space
            assert reward == pytest.approx(elo_reward(game.state.places, turn.seat) if over else 0)
            given.append((seen.tolist(), reward, info.get("place")))
    return given


@pytest.mark.parametrize("rivals", [[dicey], ["house:threshold", dicey, "house:raw"]])
def test_it_passes_gymnasiums_check(rivals):
    with SoloEnv(rivals, Rules(3, "halve", False), render_mode="ansi") as solo:
        check_env(solo)


def test_a_seed_repeats_even_against_a_rival_that_learns():
    with SoloEnv(["house:champion", "house:raw", dicey], SHORT) as solo:
        assert play(solo, 3) == play(solo, 3) != play(solo, 3, seed=1)


def test_a_bot_is_told_all_and_lasts_for_a_leg(tmp_path):
    source = sdk_bot(
        "assert (turn.game, turn.round) == (len(games), len(rounds)) and turn.game < 100",
        before="games, rounds = [], []",
        hooks="on_reveal=rounds.append, on_game_over=lambda over: (games.append(over), rounds.clear())",
    )
    with SoloEnv([write(tmp_path / "counter.py", source), dicey], Rules(dice=1)) as solo:
        play(solo, 110)
        assert solo._games_in_leg > 1
    with SoloEnv([tmp_path / "counter.py"]) as solo:
        solo.reset(seed=0)
        for _ in range(4):  # Each is left in its second round.
            solo.step(61)
            solo.reset()


def test_a_bot_runs_in_the_sandbox_and_its_fault_is_explained_once(tmp_path):
    secret = write(tmp_path / "secret.txt", "")
    bot = write(tmp_path / "nosy.py", sdk_bot(f"open({str(secret)!r})"))
    with SoloEnv([bot]) as solo, pytest.warns(UserWarning, match="(?s)nosy faulted.*PermissionError") as caught:
        assert [reward for _, reward, _ in play(solo, 3)] == [1, 1, 1]
    assert len(caught) == 1
    with SoloEnv([bot], SHORT, sandbox=False) as solo:
        play(solo, 1)


def test_a_bot_is_given_its_params(tmp_path):
    bot = write(tmp_path / "bot.py", sdk_bot("assert param('doubt', 0.0) == 0.4"))
    with SoloEnv([f"{bot}@doubt=0.4"], SHORT) as solo:
        assert play(solo, 1)


def test_a_bot_that_cannot_start_is_an_error(tmp_path):
    bot = write(tmp_path / "broken.py", sdk_bot(before="1 / 0"))
    with SoloEnv([bot]) as solo, pytest.raises(ArenaError, match=r"(?s)broken faulted.*ZeroDivisionError"):
        solo.reset()


def test_a_functions_mistakes_reach_its_author():
    with pytest.warns(UserWarning, match="a face runs from 1 to 6"):
        assert play(SoloEnv([lambda turn: (1, 7)]), 1)[-1][1:] == (1, 1)
    with pytest.raises(TypeError, match="a bot must return"):
        play(SoloEnv([lambda turn: "liar"]), 1)


def test_an_illegal_action_ends_the_game_in_last_place():
    solo = SoloEnv([dicey, dicey])
    with pytest.raises(ResetNeeded):
        solo.step(0)
    solo.reset(seed=0)
    _, reward, over, _, info = solo.step(2)
    assert (reward, over, info["place"], info["fault"]) == (-1, True, 3, "ones can't be bid")
    with pytest.raises(ResetNeeded):
        solo.step(0)


@pytest.mark.parametrize(
    ("rivals", "cause"),
    [
        ("house:raw", "must be a list"),
        ([], "1 to 7"),
        ([dicey] * 8, "1 to 7"),
        ([3], "a rival must be"),
        (["house:treshold"], "threshold"),
    ],
)
def test_bad_rivals_are_named(rivals, cause):
    with pytest.raises(ArenaError, match=cause):
        SoloEnv(rivals)
