import os
import re
import select
import subprocess
import time
from pathlib import Path

import pytest

from arena.game import Bid
from arena.human.words import read_move, spoken
from tests.commands import command, refusal, sdk_bot, write
from tests.support import ARENA, arena

PROMPT = r"(Your move:|Your opening bid:|\[Y/n\]) $"
CTRL_C, CTRL_D = b"\x03", b"\x04"


class Pty:
    """`arena play` on a terminal of its own, where Ctrl-C and Ctrl-D are keys."""

    def __init__(self, *arguments):
        self.screen = ""
        self._ours, theirs = os.openpty()
        self.process = subprocess.Popen(
            [*ARENA, "play", *map(str, arguments)], preexec_fn=lambda: os.login_tty(theirs), pass_fds=[theirs]
        )
        os.close(theirs)

    def read(self):
        """What appears, up to the next prompt or the end."""
        new, deadline = "", time.monotonic() + 60
        while not re.search(PROMPT, new):
            assert select.select([self._ours], [], [], max(0, deadline - time.monotonic()))[0], self.screen + new
            try:
                data = os.read(self._ours, 4096)
            except OSError:  # Linux's way to say that the other end has closed
                break
            if not data:
                break
            new += data.decode(errors="replace").replace("\r", "")
        self.screen += new
        return new

    def press(self, keys):
        os.write(self._ours, keys)
        return self.read()

    def type(self, line):
        return self.press(line.encode() + b"\r")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)


@pytest.fixture
def terminal():
    opened = []

    def start(*arguments):
        opened.append(Pty(*arguments))
        opened[-1].read()
        return opened[-1]

    yield start
    for each in opened:
        each.close()


def descendants(pid):
    children = [
        int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
    ]
    return children + [each for child in children for each in descendants(child)]


@pytest.mark.parametrize(
    ("move", "ways"),
    [
        (
            Bid(3, 4),
            ["3 4", "3x4", "3 X 4", "3*4", "3\u00d74", "3,4", "three fours", "Three 4s", "3 4's", " bid 3  4. "],
        ),
        (Bid(2, 6), ["two sixes", "2 six"]),
        (Bid(1, 5), ["a five", "one five", "one 5"]),
        (Bid(16, 1), ["sixteen ones", "16 aces"]),
        (Bid(0, 9), ["0 9"]),
        ("challenge", ["liar", "Liar!", "challenge"]),
        ("spot_on", ["spot on", "Spot-on", "spot_on", "prikk", "PRIKK!"]),
        (None, ["", "34", "3", "3 4 5", "-3 4", "3.5 4", "three", "spot off", "9" * 5000 + " 4", "\x1b[A"]),
    ],
)
def test_moves_are_read_as_people_type_them(move, ways):
    assert [read_move(typed) for typed in ways] == [move] * len(ways)


def test_every_move_can_be_typed_as_it_is_shown():
    moves = [Bid(quantity, face) for quantity in range(1, 161) for face in range(1, 7)] + ["challenge", "spot_on"]
    assert [read_move(spoken(move)) for move in moves] == moves


def test_the_tutorial_teaches_each_idea_on_a_real_terminal(terminal):
    play = terminal("--tutorial")
    assert "Bidding." in play.screen
    assert "Not allowed: ones can't be bid" in play.type("2 1")
    assert "goes on from another move: two 4s" in play.type("1 6")
    assert "Raising." in play.type("two fours")
    assert "Wild ones." in play.type("3x4")
    shown = play.type("3 5")
    assert "holds three 5s, counting one 1 as wild" in shown
    assert "Bluffing." in shown
    assert "A challenge." in play.type("2 6")
    assert "Spot on." in play.type("liar")
    assert re.search(r"Tutor is out.*You win!.*Going out\.", play.type("prikk"), re.S)
    assert play.process.wait(60) == 0


def test_a_whole_game_against_the_default_rival_on_a_real_terminal(terminal):
    play = terminal("--seed", 1)
    assert "You play reader" in play.screen
    assert "there is no bid to call" in play.type("liar")
    assert "a quantity runs from 1 to the number of dice in play" in play.type("11 4")
    assert "That isn't a move" in play.press(b"\xc3\r")
    for _ in range(20):
        if play.screen.endswith("[Y/n] "):
            break
        play.type("liar" if play.screen.endswith("Your move: ") else "1 2")
    assert re.search(r"You win!|reader wins!", play.screen)
    assert f"You won {int('You win!' in play.screen)} of 1 game." in play.type("n")
    assert play.process.wait(60) == 0


@pytest.mark.parametrize(
    ("key", "status", "words"), [(CTRL_D, 0, "You left the table."), (CTRL_C, 130, "Interrupted.")]
)
def test_leaving_ends_the_bots_too(terminal, key, status, words):
    play = terminal("house:honest", "house:threshold")
    started = descendants(play.process.pid)
    assert len(started) == 3  # the launcher and two bots
    assert words in play.press(key)
    assert play.process.wait(60) == status
    assert "Traceback" not in play.screen
    assert not [pid for pid in started if Path(f"/proc/{pid}").exists()]


def test_a_closed_input_is_an_ended_one():
    assert "Your opening bid:" in arena("play", "--tutorial", preexec_fn=lambda: os.close(0)).stdout


def test_a_rivals_hand_shows_only_after_the_call():
    shown = command("play", "house:threshold", "--seed", 1, typed="1 2\nliar\n").stdout
    before, after = shown.split("Your move: liar")
    yours = re.search(r"Your dice: (.*)", before)[1]
    assert re.findall(r"(?:[1-6] ){4}[1-6]", before) == [yours]
    assert re.match(rf"\s+You +{yours}\n +threshold +(?:[1-6] ){{4}}[1-6]\n", after)


def test_a_seed_repeats_the_dice_against_any_rival():
    def hands(*arguments):
        return re.findall(r"Your dice: (.*)", command("play", *arguments, typed="").stdout)

    assert hands("--seed", "a") == hands("--seed", "a", "house:honest") != hands("--seed", "b")
    assert hands("--seed", "caf\udce9") == hands("--seed", r"caf\udce9") != []  # Latin-1 bytes are spelt out.


def test_hints_show_the_odds_given_your_dice(league):
    league.write(rules={"dice": 1, "ones": "plain"})
    rival = write(league.root / "sixes.py", sdk_bot("return Bid(2, 6)"))
    shown = command("play", rival, "--for", league.file, "--hints", "--seed", 1, typed="1 1\n3 6\n").stdout
    die = int(re.search(r"Your dice: (\d)", shown)[1])
    assert ", ".join(f"one {face} {100 if face == die else 17}%" for face in range(1, 7)) in shown
    assert ("liar 83%, spot on 17%" if die == 6 else "liar 100%, spot on 0%") in shown
    assert "Odds" not in command("play", typed="").stdout


def test_a_league_lends_its_rules_and_its_table_size(league):
    league.write(seats=3, rules={"dice": 2, "ones": "halve", "spot_on": False})
    shown = command("play", "--for", league.file, typed="1 1\nspot on\n1 2\n1 2\n").stdout
    assert "with 6 dice: You 2, reader 2, reader (2) 2" in shown
    assert "ones can't be the opening bid" in shown
    assert "spot on is switched off" in shown
    assert "prikk" not in shown


def test_with_no_raise_left_the_person_is_told_to_call(tmp_path):
    rival = write(tmp_path / "top.py", sdk_bot("return Bid(turn.total, 6)"))
    assert "No raise is left, so say liar or spot on." in command("play", rival, typed="1 2\n10 6\n").stdout


def test_the_bots_play_on_when_the_person_is_out(league):
    league.write(rules={"dice": 1})
    bots = ["house:threshold"] * 3
    shown = command("play", *bots, "--for", league.file, "--seed", 1, typed="4 6\nn\n").stdout
    assert re.search(r"You are out.*Round 2.* wins!\nPlaces: 1\. threshold.*4\. You\n.*You won 0 of 1", shown, re.S)


def test_a_bots_fault_is_explained_as_text_and_it_plays_the_next_game(tmp_path):
    rival = write(tmp_path / "you.py", sdk_bot(r"if turn.game == 0: raise ValueError('\x1b[2J')"))
    shown = command("play", rival, typed="1 2\nwhat\ny\n").stdout
    assert re.search(r"you \(2\) faults.*You win!.*ValueError: \\x1b\[2J.*you \(2\): one 2.*won 1 of 1", shown, re.S)
    assert "\x1b" not in shown


def test_play_goes_on_past_the_end_of_a_block(tmp_path):
    rival = write(tmp_path / "broken.py", "raise SystemExit")
    assert "You won 102 of 102 games." in command("play", rival, "--no-sandbox", typed="y\n" * 101).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["house:honest"] * 8, "at most 7 bots"),
        (["--tutorial", "house:honest"], "takes no bots"),
        (["reader"], "write house:reader"),
        (["--seed", " "], "the seed must be"),
        (["--results", "x"], "--results goes with --for"),
    ],
)
def test_bad_usage_is_refused(arguments, message):
    assert message in refusal("play", *arguments)
