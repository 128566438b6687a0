"""Runs a command for as long as this process's stdin stays open: `python -m arena.web.server.run_process COMMAND...`.

The server holds the other end, which the kernel closes however the server ends. So no run outlives a `kill -9`.
"""

import os
import subprocess
import sys
import threading


def main() -> None:
    command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)

    def end_with_the_server() -> None:
        os.read(sys.stdin.fileno(), 1)
        command.kill()  # A run loses nothing by it: each block is stored whole.

    threading.Thread(target=end_with_the_server, daemon=True).start()
    sys.exit(command.wait())


if __name__ == "__main__":
    main()
