"""Real sandboxed processes that misbehave, each against a sound rival."""

import os
import signal
import tracemalloc
from pathlib import Path

import pytest

from arena.errors import HostError
from arena.program import python_program
from arena.referee.block import Identity, Limits
from arena.referee.play import play_block
from arena.sandbox import clock, process
from arena.sandbox.host import Host
from tests.referee.scripted import make_block
from tests.support import raw_bot, wait_until

SPIN = """
def spin(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
"""
SDK_BOT = """
import logging, os, sys
print("flood\\n" * 500_000, "x" * 200_000, "before the import")
from arena.sdk import CHALLENGE, run
logging.basicConfig(stream=sys.stdout, level="INFO")
print("no newline", end="")
def play(turn):
    print("printed"); logging.info("logged"); os.write(1, b"written\\n")
    return CHALLENGE if turn.bid else turn.raises[0]
run(play)
"""


@pytest.fixture
def host():
    with Host(sandboxed=True) as host:
        yield host


@pytest.fixture
def against_a_sound_bot(host):
    """Plays a block, and returns the first bot's faults and notes. The rival must have no faults."""

    def play(source, size=2, **limits):
        bots = (Identity("subject", "a"), Identity("rival", "b"))
        block = make_block(size=size, bots=bots, limits=Limits(**limits), dice=2)
        programs = {"a": python_program("subject.py", source), "b": python_program("rival.py", raw_bot())}
        records, notes = play_block(block, programs, host)
        assert all(block.seatings[record.leg][fault.seat] == 0 for record in records for fault in record.faults)
        return [fault for record in records for fault in record.faults], [each for each in notes if each.bot == 0]

    return play


@pytest.mark.parametrize(
    "source",
    [
        raw_bot("print(json.dumps(answer)); answer = None"),
        raw_bot("sys.stdout.buffer.write(json.dumps(answer).encode() + b'\\n'); answer = None"),
        raw_bot("print(json.dumps(answer), end='\\r\\n'); answer = None"),
        raw_bot("os.write(1, b'{'); time.sleep(0.01); os.write(1, json.dumps(answer)[1:].encode() + b'\\n'); continue"),
        raw_bot("print('\\n \\r\\n' + json.dumps(answer) + '\\n\\n'); answer = None"),
        raw_bot("answer['pad'] = ''; answer['pad'] = 'x' * (65536 - len(json.dumps(answer)))"),
        raw_bot(before="os.close(2)"),
    ],
    ids=["no flush", "no flush of bytes", "CRLF", "two writes", "blank lines", "a line of 64 KiB", "no stderr"],
)
def test_quirks_that_are_no_fault(against_a_sound_bot, source):
    faults, notes = against_a_sound_bot(source)
    assert faults == []
    assert all(each.moves for each in notes)


def test_a_flood_on_stderr_is_no_fault_and_only_its_tail_is_kept(against_a_sound_bot):
    source = raw_bot("if message['round'] == 0: print('x' * 5_000_000, 'the end', file=sys.stderr)")
    faults, notes = against_a_sound_bot(source, size=1)
    assert faults == []
    assert notes[0].log.endswith("xxx the end\n")
    assert len(notes[0].log) == process.LOG_TAIL


def test_with_the_sdk_all_output_goes_to_the_log(against_a_sound_bot):
    faults, notes = against_a_sound_bot(SDK_BOT)
    assert faults == []
    assert all(word in notes[0].log for word in ["before the import", "printed", "logged", "written"])


@pytest.mark.parametrize(
    ("source", "kind", "detail"),
    [
        ("raise ValueError('first line')", "start", "before it was ready"),
        ("pass", "start", "before it was ready"),
        (raw_bot("1 / 0"), "crash", process.EXITED),
        (raw_bot("sys.exit()"), "crash", process.EXITED),
        (raw_bot("os.abort()"), "crash", process.EXITED),
        (raw_bot("os.kill(os.getpid(), 9)"), "crash", process.EXITED),
        (raw_bot("os.kill(os.getpid(), 15)"), "crash", process.EXITED),
        (raw_bot("os.close(1); time.sleep(20)"), "crash", process.EXITED),
        (raw_bot("time.sleep(20)"), "timeout", "no answer in time"),
        (raw_bot("os.kill(os.getpid(), 19)"), "timeout", clock.NO_ANSWER),
        (raw_bot("spin(20)", before=SPIN), "timeout", clock.OUT_OF_CPU),
        (raw_bot("spin(0.11)", before=SPIN), "timeout", clock.OUT_OF_CPU),
        (raw_bot("for _ in range(10**8): os.sched_yield()"), "timeout", clock.OUT_OF_CPU),
        (raw_bot("for _ in range(10**8): print()"), "timeout", clock.OUT_OF_CPU),
        (raw_bot(before=SPIN + "spin(20)"), "timeout", clock.OUT_OF_CPU),
        (raw_bot("print('thinking')"), "protocol", "not JSON"),
        (raw_bot(before="print('starting')"), "protocol", "not JSON"),
        (raw_bot("answer['quantity'] = 1.0; answer['action'] = 'bid'"), "protocol", "JSON integers"),
        (raw_bot("answer['pad'] = ''; answer['pad'] = 'x' * (65537 - len(json.dumps(answer)))"), "protocol", "64 KiB"),
        (raw_bot("answer = {'action': 'bid', 'quantity': 10**30, 'face': 2}"), "illegal", "dice in play"),
    ],
    ids=lambda value: value.split("raises'][0]}")[-1].strip()[:30],
)
def test_each_failure_gets_its_kind_of_fault(against_a_sound_bot, source, kind, detail):
    faults, _ = against_a_sound_bot(source, size=1, move_ms=100, start_ms=300)
    assert [fault.kind for fault in faults] == [kind, kind]
    assert detail in faults[0].detail


@pytest.mark.parametrize(
    ("on_turn", "detail"),
    [
        ("data = b'x' * (80 << 20)", clock.OUT_OF_MEMORY),
        ("len(b'x' * (80 << 20))", clock.OUT_OF_MEMORY),
        ("data = b'x' * (2 << 30)", clock.OUT_OF_MEMORY),
        ("for _ in range(70): _thread.start_new_thread(time.sleep, (9,))\ntime.sleep(1)", clock.TOO_MANY_THREADS),
    ],
    ids=["a little over", "freed at once", "far over", "threads"],
)
def test_too_much_memory_is_a_fault(against_a_sound_bot, on_turn, detail):
    faults, _ = against_a_sound_bot(raw_bot(on_turn, before="import _thread"), size=1, memory_mb=64, move_ms=5000)
    assert [(fault.kind, fault.detail) for fault in faults] == [("memory", detail)] * 2


def test_memory_is_still_measured_after_the_first_thread_has_gone(against_a_sound_bot):
    source = """
import ctypes, platform, threading, time
def grow():
    time.sleep(0.1); data = b'x' * (100 << 20); time.sleep(9)
threading.Thread(target=grow).start()
ctypes.CDLL(None).syscall({'x86_64': 60}.get(platform.machine(), 93), 0)
"""
    faults, _ = against_a_sound_bot(source, size=1, memory_mb=64)
    assert [fault.kind for fault in faults] == ["memory"] * 2


def test_evidence_is_kept_apart_from_the_record(against_a_sound_bot):
    faults, notes = against_a_sound_bot(raw_bot("print('my secret', file=sys.stderr); print('my debug line')"))
    incident = notes[0].incidents[0]
    assert (incident.received, incident.log) == ("my debug line", "my secret\n")
    assert incident.sent.startswith('{"type":"turn"')
    assert "my " not in repr(faults)


def test_an_unasked_line_is_a_fault_at_the_next_turn(against_a_sound_bot):
    faults, notes = against_a_sound_bot(raw_bot("print(2 * (json.dumps(answer) + '\\n'), end=''); continue"), size=1)
    assert [fault.detail for fault in faults] == [process.UNASKED] * 2
    assert [each.moves for each in notes] == [1, 1]


def test_an_endless_line_leaves_the_harnesss_memory_flat(against_a_sound_bot):
    tracemalloc.start()
    try:
        faults, _ = against_a_sound_bot(raw_bot("for _ in range(2000): os.write(1, b'x' * 50_000)"))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert {fault.detail for fault in faults} == {process.LONG_LINE}
    assert peak < 5_000_000


def test_a_late_answer_is_never_taken_for_a_later_turn(against_a_sound_bot):
    faults, _ = against_a_sound_bot(raw_bot("if message['game'] == 0: time.sleep(2)"), size=4, move_ms=100)
    assert [fault.kind for fault in faults] == ["timeout"] * 2


def test_a_bot_that_never_reads_cannot_block_the_referee(host):
    deaf = host.start(python_program("deaf.py", "import time; time.sleep(20)"), 100, 64)
    with pytest.raises(clock.Breach, match="no answer"):
        deaf.ask(b"x" * 1_000_000)


def test_a_bot_that_spins_off_its_turn_is_ended_then_and_its_rival_pays_nothing(host):
    spin_later = SPIN + "import _thread; input(); print('{}'); _thread.start_new_thread(spin, (20,)); input()"
    spinner = host.start(python_program("spinner.py", "import time" + spin_later), 100, 64)
    rival = host.start(python_program("rival.py", "while True: print(input())"), 100, 64)
    spinner.ask(b"\n")
    wait_until(lambda: rival.ask(b"{}\n") and spinner.clock.meter.has_exited())
    assert rival.ask(b"{}\n") == b"{}\n"
    with pytest.raises(clock.Breach, match=clock.OUT_OF_CPU):
        spinner.ask(b"\n")


def test_a_bot_that_ignores_sigterm_and_the_end_of_input_is_gone_after_its_leg(against_a_sound_bot):
    before = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(os.getpid(), file=sys.stderr)"
    faults, notes = against_a_sound_bot(raw_bot(before=before) + "time.sleep(20)")
    assert faults == []
    assert not any(Path(f"/proc/{int(each.log)}").exists() for each in notes)


def test_each_leg_has_fresh_processes_that_hear_every_event(against_a_sound_bot):
    source = raw_bot(before="endings = 0", on_line="endings += message['type'] == 'game_over'")
    _, notes = against_a_sound_bot(source + "print(endings, file=sys.stderr)", size=3)
    assert [each.log for each in notes] == ["3\n", "3\n"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("victim", ["the bot", "the launcher"])
def test_a_kill_from_outside_is_the_hosts_failure(host, victim, number):
    bot = host.start(python_program("bot.py", "import time; time.sleep(20)"), 5000, 64)
    os.kill(bot.pid if victim == "the bot" else host._launcher._process.pid, number)
    with pytest.raises(HostError):
        bot.ask(b"\n")
