"""The failures that Arena explains in a sentence, with no traceback."""

from dataclasses import dataclass

USE_THE_CONTAINER = "Other people's bots need Linux, or Arena's container: see docs/hosting/container.md."


class Remedy:
    """A step that puts something right. The command line shows it as a command, and a page as a button.

    Each kind is a frozen dataclass that holds what the step needs to know.
    """


class ArenaError(Exception):
    """Something that the user can put right. The message names the cause, and `remedies` are the ways on."""

    def __init__(self, message: str = "", *remedies: Remedy) -> None:
        super().__init__(message)
        self.remedies = remedies

    def __reduce__(self) -> tuple[object, ...]:
        """Let it cross to another process, whatever arguments its own class takes."""
        return _rebuilt, (type(self), self.args), self.__dict__


def _rebuilt(kind: type[ArenaError], args: tuple[object, ...]) -> ArenaError:
    error = kind.__new__(kind)
    error.args = args
    return error


@dataclass(frozen=True)
class ExamineTheMachine(Remedy):
    """Try each of the sandbox's guards on this machine, to learn what is missing."""


class SandboxUnavailable(ArenaError):
    def __init__(self, reason: str) -> None:
        super().__init__(reason, ExamineTheMachine())
        self.reason = reason

    def __str__(self) -> str:
        return f"bots can't be sandboxed here: {self.reason}."


class HostError(ArenaError):
    """The machine or the harness failed. Never a bot's fault."""


class NotABot(ArenaError):
    """What was handed in can't be played. The message is for its author: what it was, and what to hand in instead."""


class MachineNotReady(ArenaError):
    """A bot needs something that this machine lacks, or that fails here. It is never the bot's fault.

    The message is for the organiser, and may name their files. `for_entrant` can be forwarded.
    """

    def __init__(self, message: str, needed: str) -> None:
        super().__init__(message)
        self.needed = needed
        self.for_entrant = (
            f"Your bot needs {needed}, which is not installed or doesn't work on the league's machine. "
            "Nothing is known to be wrong with your bot: tell the organiser."
        )


class Abandoned(HostError):
    """The work was called off from another thread, because it is no longer wanted."""


class TooFewBots(ArenaError):
    """The league can't fill a table yet."""
