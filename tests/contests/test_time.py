"""Slow bots, deadlines and forecasts, with real bots."""

import re
import signal

import pytest

from arena.cli.common import Duration
from tests.commands import command, refusal, sdk_bot, write
from tests.contests.test_interruptions import games_stored
from tests.processes import started
from tests.support import raw_bot, wait_until

QUICK = ["house:threshold", "house:honest"]
HANGS_AT_START = "if message['type'] == 'hello' and {}: time.sleep(60)"


def test_beside_a_sleeper_the_quick_match_is_stored_and_the_sleeper_is_named(league):
    league.write([league.bot("a_sleeper.py", raw_bot("time.sleep(2.1)")), *QUICK], games=400)
    said = league.root / "stderr"
    with said.open("w") as stderr, started("run", league.file, "--jobs", 1, stderr=stderr) as run:
        wait_until(lambda: games_stored(league, league.results) == 400)
        wait_until(lambda: "a_sleeper (" in (league.results / "run.log").read_text())
        wait_until(lambda: "a_sleeper (" in said.read_text())  # The log gets each line first.
        run.send_signal(signal.SIGINT)
        run.wait(60)
    assert re.search(r"Forecast: about [\d.]+ hours more.*cost most: a_sleeper \([\d.]+ hours", said.read_text())


def test_a_paused_block_and_one_played_leg_by_leg_hold_the_same_games_as_any(league, tmp_path):
    gate = tmp_path / "gate"
    napper = league.bot("a.py", raw_bot(f"if os.path.exists({str(gate)!r}): time.sleep(0.05)"))
    league.write([napper, *QUICK], games=200, rules={"dice": 2}, seed=1)
    command("run", league.file, "--jobs", 1, "--results", tmp_path / "plain")
    gate.touch()
    with started("run", league.file, "--jobs", 1) as run:
        wait_until(lambda: games_stored(league, league.results))
        assert league.table()["a"]["games"] == 0
        gate.unlink()
        assert run.wait(60) == 0
    command("run", league.file, "--jobs", 8, "--results", tmp_path / "split")
    assert ", leg 1: 100 games" in (tmp_path / "split" / "run.log").read_text()
    exports = [command("export", league.file, "--results", tmp_path / name).stdout for name in ("plain", "split")]
    assert exports == [command("export", league.file).stdout] * 2
    command("verify", league.file, "--results", tmp_path / "split")


def test_a_bot_that_hangs_is_found_out_once_and_gets_the_faults_that_it_would_have_had(league):
    hanger = league.bot(
        "hanger.py", raw_bot(on_line=HANGS_AT_START.format(True), before="print('hm', file=sys.stderr)")
    )
    league.write([hanger, *QUICK], games=2000, limits={"start_ms": 200}, rules={"dice": 1})
    assert league.run().stderr.count("hanger never starts") == 1  # Trying it in each leg would take over a minute.
    details = [game["rounds"][0]["fault"]["detail"] for game in league.games() if "hanger" in game["bots"]]
    assert len(details) == 4000
    assert ["no answer in time" in detail for detail in details[:8]] == [True] * 6 + [False] * 2
    assert "  | hm" in command("stats", league.file, "hanger").stdout
    command("verify", league.file)


def test_a_bot_that_hangs_now_and_then_loses_only_those_games(league, monkeypatch):
    monkeypatch.setattr("arena.engine.paces._SECONDS_FOR_FINDING_OUT", 0)
    moody = league.bot("moody.py", raw_bot(on_line=HANGS_AT_START.format("message['seat'] == 0")))
    league.write([moody, "house:honest"], games=8, limits={"start_ms": 100}, seed=1)
    assert "moody is slow to start" in command("run", league.file, "--jobs", 1).stderr
    assert league.table()["moody"]["faults"] == 4


def test_max_time_stops_with_even_standings_and_the_same_command_goes_on(league):
    league.write([*QUICK, "house:raw"], games=1_000_000, rules={"dice": 1})
    stored = {0}

    def has_gone_on_twice():
        assert "Stopped at the time limit" in league.run("--max-time", "2s").stderr
        games = [row["games"] for row in league.table().values()]
        assert max(games) - min(games) <= 400
        stored.add(sum(games))
        return len(stored) == 3

    wait_until(has_gone_on_twice)


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("10m", 600), ("2h", 7200), ("1h30m", 5400), ("1.5 Min", 90)]
)
def test_a_time_may_be_written_in_several_ways(text, seconds):
    assert Duration().convert(text, None, None) == seconds


@pytest.mark.parametrize("text", ["10", "0s", "-5m", "soon", "5ms", ""])
def test_a_time_that_is_not_clear_is_refused(league, text):
    assert "such as 90s, 10m or 2h" in refusal("run", league.write().file, f"--max-time={text}")


def test_submit_counts_sleep_and_says_what_the_bot_adds(league, tmp_path):
    league.write(games=400, rules={"dice": 1})
    said = command(
        "submit", write(tmp_path / "a.py", sdk_bot("time.sleep(0.1)", before="import time")), "--to", league.file
    )
    assert float(re.search(r"Asleep: +([\d.]+) ms a move", said.stdout)[1]) > 20
    assert re.search(r"Warning: it takes \d+ ms a move, sleep included", said.stdout)
    assert "It adds 800 games in 2 matches, which will take about" in said.stdout
