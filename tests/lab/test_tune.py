import json

import numpy as np
import pytest

from arena.cli.vary import read_ranges
from arena.lab.tuning.checkpoint import Checkpoint
from arena.lab.tuning.search import POPULATION, Generation, Search, divide_budget
from tests.commands import command, refusal, sdk_bot, write

# It throws a round away the more often, the farther `aim` is from 0.7.
AIMER = sdk_bot(
    "if turn.raises and turn.random.random() < 2 * abs(AIM - 0.7): return Bid(turn.total, 6)",
    before="AIM = param('aim', 0.1)",
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("arena.lab.tuning.search._GENERATIONS", 3)  # Each costs a hundred starts of a bot.
    return tmp_path / "cache" / "arena" / "tune"


@pytest.fixture
def tune(tmp_path):
    bot, league = write(tmp_path / "aimer.py", AIMER), write(tmp_path / "short.yaml", "bots: []\nrules: {dice: 2}\n")
    return "tune", bot, "--vary", "aim=0:1", "--for", league, "--seed", 1


def test_it_finds_the_best_and_ends_the_same_after_ctrl_c(tune, cache, monkeypatch):
    arguments = *tune, "--games", 3000, "--against", "house:threshold", "--format", "json"
    whole = json.loads(command(*arguments, "-j", 2).stdout)
    assert whole["params"]["aim"] == pytest.approx(0.7, abs=0.1)
    assert 0 < whole["low"] < whole["elo"] <= whole["high"] <= 1000
    assert 2990 <= whole["games"] <= 3000

    with monkeypatch.context() as patch:
        write_progress = Checkpoint.write

        def then_interrupt(*arguments):
            write_progress(*arguments)
            raise KeyboardInterrupt

        patch.setattr(Checkpoint, "write", then_interrupt)
        assert "The same command goes on" in command(*arguments, status=130).stderr
    resumed = command(*arguments, "-j", 3)
    assert "Going on from generation 1 of 3" in resumed.stderr
    assert json.loads(resumed.stdout) == whole
    assert not list(cache.iterdir())


def test_a_param_that_does_nothing_shows_no_gain(tmp_path):
    result = command("tune", write(tmp_path / "deaf.py", sdk_bot()), "--vary", "aim=0:1", "--games", 200)
    assert "aim is in none of deaf's files" in result.stderr
    assert "won 50.0%" in result.stdout
    assert "That may be no gain at all." in result.stdout


def test_a_bot_that_always_faults_is_refused_with_the_evidence(tmp_path):
    bot = write(tmp_path / "bot.py", sdk_bot(before="range(param('depth', 2))"))
    assert "cannot be interpreted as an integer" in refusal("tune", bot, "--vary", "depth=1.0:5.0", "--games", 200)


def test_ranges_are_fractions_whole_numbers_or_choices():
    ranges = read_ranges(["a=0:1", "b=1:3", "c=-2.0:2", "d=bold,shy", "e=false,true"])
    assert repr([[each.at(position) for position in (0, 0.4567891, 1)] for each in ranges]) == repr(
        [[0.0, 0.457, 1.0], [1, 2, 3], [-2.0, -0.173, 2.0], ["bold", "bold", "shy"], [False, False, True]]
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--vary", "x"], "for a range"),
        (["--vary", "x=1:0"], "must rise"),
        (["--vary", "x=a:b"], "two numbers"),
        (["--vary", "x=0,1:0,6"], "plain number"),
        (["--vary", "x=0:1,y=0:1"], "of its own"),
        (["--vary", "aim=0:2"], "set twice"),
        (["--games", 50], "Give --games 180 or more"),
    ],
)
def test_bad_requests_are_refused(options, words, tune):
    assert words in refusal(*tune, *options)


@pytest.mark.parametrize("games", [144, 1000, 40_000, 10_000_000])
@pytest.mark.parametrize("games_a_deal", [2, 48])
def test_the_search_keeps_to_its_budget(games, games_a_deal):
    generations, deals = divide_budget(games * games_a_deal // 2, games_a_deal)
    assert 0.8 * games <= generations * deals * POPULATION * 2 <= games


def test_on_a_noisy_hill_it_comes_close_and_beats_random_search(monkeypatch):
    monkeypatch.undo()
    generator, short_by = np.random.default_rng(1), []
    for seed in range(10):
        best = generator.uniform(0.15, 0.85, 3)

        def elo(points, best=best):
            return -((np.array(points) - best) ** 2) @ [1000, 400, 150]

        def wins(points, games):
            return generator.binomial(games, 1 / (1 + 10 ** (-elo(points) / 400)))

        search, (generations, deals) = Search(3, seed), divide_budget(40_000, 2)
        for _ in range(generations):
            points = search.ask()
            search.tell(Generation(points, wins(points, 2 * deals).tolist()))
        by_lot = generator.random((50, 3))
        short_by.append([-elo(search.choice()), -elo(by_lot[wins(by_lot, 1000).argmax()])])
    tuner, lot = np.transpose(short_by)
    assert tuner.max() < 15
    assert tuner.mean() < lot.mean() / 2
