"""Runs `arena` in this process, which saves starting Python for each of many small cases."""

import signal
import textwrap

from click.testing import CliRunner

from arena.cli import main


def command(*arguments, status=0, typed=None):
    handler = signal.getsignal(signal.SIGTERM)
    try:
        result = CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)
    finally:
        signal.signal(signal.SIGTERM, handler)
    assert result.exit_code == status, result.output
    return result


def refusal(*arguments):
    """The message of a command that must be refused as bad input."""
    return command(*arguments, status=2).stderr


def write(path, text, *, executable=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    if executable:
        path.chmod(0o755)
    return path


def sdk_bot(in_play="", *, before="", hooks=""):
    """The source of a legal bot. `in_play` runs first on each turn, and may return a move of its own."""
    return "\n".join(
        [
            "from arena.sdk import *",
            textwrap.dedent(before),
            "def play(turn):",
            textwrap.indent(textwrap.dedent(in_play), "    "),
            "    return turn.raises[0] if turn.raises and len(turn.bids) < 2 else CHALLENGE",
            f"run(play, {hooks})",
            "",
        ]
    )
