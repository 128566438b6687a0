"""A launcher that has loaded some libraries, so that the bots forked from it needn't.

It runs none of a bot's code and is told nothing of any bot, apart from which modules to load. It loads them under
guards much like a bot's, so they bring nothing into its memory that a bot couldn't read. It then forks a launcher for
each descriptor that it is sent, so that all the workers of a run share the one copy.
"""

import contextlib
import gc
import importlib
import marshal
import os
import signal
import socket
from typing import Any

from arena.sandbox.inside import confine, launcher, python_imports

LOADED = b"+"


def serve(channel_fd: int) -> None:
    channel = socket.socket(fileno=channel_fd)
    _, (setup, *ruleset), _, _ = socket.recv_fds(channel, 1, 2)
    with open(setup, "r+b", buffering=0) as harness:
        orders: dict[str, Any] = marshal.loads(harness.read())
        if ruleset:
            confine.confine(ruleset[0], orders["filter"])
            os.close(ruleset[0])
        python_imports.offer_packages(orders["modules"], orders["metadata"])
        for name in orders["libraries"]:
            with contextlib.suppress(Exception):  # The bot will meet the same error, and can report it.
                importlib.import_module(name)
        gc.freeze()
        harness.write(LOADED)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel reaps the launchers.
    while descriptors := socket.recv_fds(channel, 1, 1)[1]:
        if not os.fork():
            try:
                channel.close()
                launcher.serve(descriptors[0])
            finally:
                os._exit(0)
        os.close(descriptors[0])
