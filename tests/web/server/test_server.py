"""`arena serve` as a real process."""

import contextlib
import re
import signal
import socket
import subprocess
from pathlib import Path

from arena.store.writer import open_writer
from tests.commands import write
from tests.support import REPOSITORY, raw_bot, require_tool, wait_until
from tests.web.helpers import serving

# It passes a check, where it has seat 1, and in a league then sits on its first turn in seat 0.
STUCK = raw_bot("if seat == 0: time.sleep(600)", on_line="if message['type'] == 'hello': seat = message['seat']")
PATIENT = {"move_ms": 300_000}


def curl(server, league, token, source):
    """The very line that the docs give."""
    require_tool("curl")
    line = re.search(r"^curl .*-F bot=@.*$", (REPOSITORY / "docs/authors/handing-in.md").read_text(), re.MULTILINE)[0]
    (league.root / "mybot.py").write_text(source)
    line = line.replace("https://dice.example.org/", server.address)
    command = ["sh", "-c", f"TOKEN={token.strip()}; {line} --noproxy '*' --silent"]
    return subprocess.run(command, cwd=league.root, capture_output=True, text=True, timeout=120).stdout


def descendants(pid):
    children = [int(each) for file in Path(f"/proc/{pid}/task").glob("*/children") for each in read(file).split()]
    return children + [each for child in children for each in descendants(child)]


def read(file):
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""


def is_running(pid):
    return read(Path(f"/proc/{pid}/stat")).rpartition(") ")[2][:1] not in ("", "Z")


def test_an_upload_survives_kill_9_and_only_its_matches_are_played_after_a_restart(league):
    league.write(games=4).run()
    token = league.arena("invite", "Rusty").stdout
    with open_writer(league.results), serving(league) as server:  # Another run holds the league, so nothing is played.
        assert "Rusty joined the league" in curl(server, league, token, raw_bot())
        family = descendants(server.process.pid)
        server.process.send_signal(signal.SIGKILL)
        server.process.wait()
        wait_until(lambda: not any(map(is_running, family)))
    with serving(league) as server:
        server.wait_for(state="idle", games=12, games_planned=12)
        assert server.table()["Rusty"]["games"] == 8
    assert (league.results / "run.log").read_text().count("played block") == 3


def test_nothing_outlives_a_killed_server(league):
    league.write(["house:honest", league.bot("stuck.py", STUCK)], limits=PATIENT)
    with serving(league) as server:
        # The run, a worker, its launcher and two bots.
        family = wait_until(lambda: len(found := descendants(server.process.pid)) >= 5 and found)
        assert server.get("status.json")["state"] == "playing"
        server.process.send_signal(signal.SIGKILL)
        wait_until(lambda: not any(map(is_running, family)))


def test_a_league_short_of_bots_waits_and_a_slow_version_gives_way_to_the_next(league):
    token = league.write(["house:honest"], games=4, limits=PATIENT).arena("invite", "Rusty").stdout
    with serving(league) as server:
        server.wait_for(state="stalled")
        assert "only 1 bot" in server.log_file.read_text()
        curl(server, league, token, STUCK)
        server.wait_for(state="playing", games=0, games_planned=4)
        assert "replaced its previous version" in curl(server, league, token, raw_bot())
        server.wait_for(state="idle", games=4)


def test_play_waits_for_another_run_to_end(league, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    league.write(games=2)
    with contextlib.ExitStack() as other_run:
        other_run.enter_context(open_writer(elsewhere))
        with serving(league, "--results", elsewhere) as server:
            wait_until(lambda: "another run" in server.log_file.read_text())
            other_run.close()
            server.wait_for(state="idle", games=2)
    assert not league.results.exists()


def test_a_league_played_under_a_fixed_seed_is_only_shown_and_on_loopback(league):
    league.write(games=2).run("--seed", 7)
    with serving(league) as server:
        assert server.address.startswith("http://127.0.0.1:")
        server.wait_for(state="idle")
        assert server.get("standings.json")["fixed_seed"]
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130
    assert "Uploads are closed" in server.log_file.read_text()


def test_a_port_in_use_is_explained(league):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = league.write().arena("serve", "--port", taken.getsockname()[1], status=2)
    assert "already in use" in refused.stderr and "--port" in refused.stderr
    assert not league.results.exists()


def test_beside_a_stuck_bot_an_upload_a_withdrawal_and_an_edit_all_take_effect(league):
    write(league.root / "bots/submitted/cup/stuck.py", raw_bot("time.sleep(0.5)"))
    token = league.write(["house:honest"], games=200).arena("invite", "Rusty").stdout
    with serving(league, "--jobs", 1) as server:
        server.wait_for(state="playing", games=0, games_planned=200)
        curl(server, league, token, raw_bot())
        server.wait_for(state="playing", games=200, games_planned=600)
        league.write(["house:honest", "house:raw"], games=200)
        server.wait_for(state="playing", games=600, games_planned=1200)
        league.arena("withdraw", "stuck")
        server.wait_for(state="idle", games=600, games_planned=600)
    assert (league.results / "run.log").read_text().count("played block") == 3
