import numpy as np
import pytest
from click.testing import CliRunner

from arena.game import Game, Rules
from arena.game.rules import ONES_OPTIONS
from arena.sdk import Turn
from bots.champion.brain.base.book import Book, Chapter
from bots.champion.brain.base.network import forward
from bots.champion.brain.base.view import CHALLENGE_ACTION, FEATURES, View, legal_actions, view_of
from bots.champion.brain.player import Player
from training.__main__ import main
from training.book import write
from training.book.best_reply import BestReply
from training.book.game import make_game
from training.book.round_rules import SpotOn
from training.book.solve import Effort, solve
from training.network import train as policy
from training.network.learner import backward, initial_weights
from training.network.selfplay import play_rounds
from training.network.tables import Tables

FINE_ODDS = 1 << 20  # Rounding them to a byte, as the book does, would blur a comparison with an exact value.


def best_reply_to_a_fresh_solution(chapter):
    forbidden = SpotOn(own=0.0, rival=0.0)
    effort = Effort(500, 100, least_use=0.0005, steps=FINE_ODDS)
    pages = solve(make_game(chapter, forbidden, slips=0.0), chapter.opens, effort, seed=1)
    return BestReply(chapter, pages.get, forbidden).value


# The value of a round to its opener, without spot on: from Thomas Ahle's snyd, and the last from OpenSpiel's tests.
@pytest.mark.parametrize(
    ("ones", "dice", "value", "gap"),
    [
        ("never", (1, 1), -7 / 327, 0.002),
        ("never", (2, 1), 7 / 27, 0.01),
        ("never", (1, 2), -5 / 54, 0.01),
        ("plain", (1, 1), -1 / 9, 0.002),
        ("highest", (1, 1), -7 / 258, 0.002),
    ],
)
def test_the_solver_brackets_the_exact_value(ones, dice, value, gap, monkeypatch):
    for module in "solve", "best_reply":
        monkeypatch.setattr(f"training.book.{module}.SURE", FINE_ODDS)
    chapters = Chapter(ones, False, *dice, opens=True), Chapter(ones, False, *dice[::-1], opens=False)
    against_opener, high = (best_reply_to_a_fresh_solution(chapter) for chapter in chapters)
    assert -against_opener - 1e-6 <= value <= high + 1e-6
    assert high + against_opener < gap


def test_a_chapter_that_was_solved_is_not_solved_again_and_a_seed_gives_the_same_pages(tmp_path, monkeypatch):
    chapter = Chapter("never", True, 2, 1, opens=True)
    network = initial_weights(np.random.default_rng(1))
    first, again = (write.solve_chapter(chapter, network, 1, 0.1, tmp_path / name) for name in "ab")
    monkeypatch.setattr(write, "solve", None)
    assert first == again == write.solve_chapter(chapter, network, 1, 0.1, tmp_path / "a")


@pytest.mark.parametrize("wide", [False, True])
def test_training_sees_what_the_bot_sees(wide):
    rng, rows = np.random.default_rng(0), np.arange(60)
    tables = Tables(len(rows), rng, wide=wide)
    games = []
    for row in rows:
        later = {"calza": bool(tables.calza[row]), "stakes": "difference" if tables.difference[row] else "one"}
        rules = Rules(int(tables.full_hand[row]), ONES_OPTIONS[tables.ones[row]], bool(tables.spot_on[row]), **later)
        games.append(Game(tables.counts[row, : tables.players[row]].tolist(), rules))
    for _ in range(10):
        batch = tables.view(rows)
        for index, row in enumerate(rows):
            game = games[row]
            dice = np.arange(1, 7).repeat(tables.shown[row, game.turn]).tolist()
            bids, raises = ([bid._asdict() for bid in listed] for listed in (game.bids, game.raises))
            message = {"game": 0, "round": 0, "seat": game.turn, "dice": dice, "counts": game.counts}
            single = view_of(Turn(message | {"bids": bids, "raises": raises}, game.rules, None), calza=game.rules.calza)
            for name, trained, played in zip(View._fields, batch, single, strict=True):
                assert np.array_equal(trained[index], played[0]), name
        rows = np.array([row for row in rows if games[row].raises])
        quantity, face = np.array([rng.choice(games[row].raises) for row in rows]).T
        tables.bid(rows, quantity, face - 1)
        for row, *bid in zip(rows, quantity.tolist(), face.tolist(), strict=True):
            games[row].bid(*bid)


def test_backpropagation_matches_finite_differences():
    rng = np.random.default_rng(0)
    weights = {name: array.astype(float) for name, array in initial_weights(rng).items()}
    legal = legal_actions(Tables(3, rng).view(np.arange(3)))
    features, first_action = rng.normal(size=(3, 6, FEATURES)), np.eye(legal.shape[1])[legal.argmax(1)]

    def objective(weights):
        output = forward(weights, features, legal)
        return np.log((output.policy * first_action).sum(1)).sum() + output.value.sum()

    output = forward(weights, features, legal)
    gradient = backward(weights, output.layers, first_action - output.policy, np.ones(3))
    for name, array in weights.items():
        nudge = 1e-7 * rng.normal(size=array.shape)
        change = objective(weights | {name: array + nudge}) - objective(weights)
        assert change == pytest.approx((gradient[name] * nudge).sum(), rel=1e-3), name


def test_a_short_run_makes_data_that_loads_and_has_learnt_when_to_challenge(tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "ROUNDS_A_STEP", 256)
    options = [
        "--steps=60",
        "--wide-steps=2",
        "--effort=0.05",
        "--dice=1",
        f"--out={tmp_path}",
        f"--checkpoints={tmp_path}",
    ]
    assert CliRunner().invoke(main, options, catch_exceptions=False).exit_code == 0
    Player(tmp_path)
    assert -0.2 < Book(tmp_path).value(Chapter("halve", True, 1, 1, opens=True)) < 0.2

    with np.load(tmp_path / "policy.npz") as file:
        trained = dict(file)
    turns = play_rounds(trained, 1000, np.random.default_rng(0))

    def payoff_of_challenges(weights):
        chances = forward(weights, turns.features, turns.legal).policy[:, CHALLENGE_ACTION]
        return np.average(turns.call_payoffs[:, 0], weights=chances)

    assert payoff_of_challenges(trained) > payoff_of_challenges(initial_weights(np.random.default_rng(1))) + 0.1


def test_a_resumed_run_makes_the_same_weights_and_another_seed_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "ROUNDS_A_STEP", 64)
    monkeypatch.setattr(policy, "STEPS_A_CHECKPOINT", 3)
    unbroken, other = policy.train_policy(1, 5, tmp_path), policy.train_policy(2, 5, tmp_path)
    batches = []
    monkeypatch.setattr(policy, "play_rounds", lambda *args: batches.append(args) or play_rounds(*args))
    resumed = policy.train_policy(1, 5, tmp_path)
    assert len(batches) == 2
    assert all(np.array_equal(unbroken[name], resumed[name]) for name in unbroken)
    assert not np.array_equal(unbroken["out"], other["out"])
