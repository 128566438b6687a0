"""Runs `arena` in a fork of a Python that has already done the imports, which take most of a short command's time.

Each command still has a process of its own, with real descriptors and a real exit. It takes its folder, environment
and umask from the test. Its hash seed and its resource limits are those of the waiting Python.
"""

import atexit
import contextlib
import gc
import importlib
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

IMPORTS = "arena.cli", "arena.api", "arena.intake.check.check", "arena.web.site.static_site", "numpy.ma"
OPTIONS = {"cwd", "input", "timeout"}  # those of `subprocess.run` that `WarmPython.run` takes too


def _environment():
    return {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}


class WarmPython:
    """Starts when it is first needed, and again when the environment has changed. It ends with this process."""

    def __init__(self):
        self._environment, self._lock, self._running = None, threading.Lock(), contextlib.ExitStack()
        atexit.register(self._running.close)

    def run(self, arguments, timeout, cwd=".", input=None):
        """Like `subprocess.run` with `capture_output` and `text`."""
        with tempfile.TemporaryDirectory() as folder:
            stdin, stdout, stderr = files = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
            stdin.write_text(input or "")
            with self._lock:
                status = self._status_of(arguments, Path(cwd).absolute(), files, timeout)
            return subprocess.CompletedProcess(arguments, status, stdout.read_text(), stderr.read_text())

    def _status_of(self, arguments, cwd, files, timeout):
        if self._environment != _environment():
            self._start()
        os.umask(umask := os.umask(0o022))
        self._channel.send((arguments, cwd, umask, files))
        child = self._channel.recv()
        has_ended = False
        try:
            if not (has_ended := self._channel.poll(timeout)):
                raise subprocess.TimeoutExpired(arguments, timeout)
        finally:
            if not has_ended:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(child, signal.SIGKILL)
            status = self._channel.recv()
        return status

    def _start(self):
        self._running.close()
        self._channel, theirs = Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(theirs.fileno())],
                cwd=Path(__file__).parent.parent,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self._running.enter_context(self._channel)
        self._running.enter_context(process)
        self._running.callback(process.kill)
        self._environment = _environment()


def _next_command(channel):
    """Returns only in a child."""
    with channel, contextlib.suppress(EOFError):
        while True:
            command = channel.recv()
            if not (child := os.fork()):
                return command
            channel.send(child)
            channel.send(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    sys.exit()


def _serve():
    for module in IMPORTS:
        with contextlib.suppress(Exception):  # A command that needs a broken module then fails as it would from cold.
            importlib.import_module(module)
    gc.freeze()  # A collection in a child would otherwise copy every page.
    arguments, cwd, umask, files = _next_command(Connection(int(sys.argv[1])))
    for number, file in enumerate(files):
        with file.open("ab" if number else "rb") as opened:
            os.dup2(opened.fileno(), number)
    os.chdir(cwd)
    os.umask(umask)
    sys.argv[1:] = arguments
    runpy.run_module("arena", run_name="__main__")


if __name__ == "__main__":
    _serve()
