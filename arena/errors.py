"""The failures that Arena explains in a sentence, with no traceback."""


class ArenaError(Exception):
    """Something that the user can put right. The message names the cause."""


class SandboxUnavailable(ArenaError):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"bots can't be sandboxed here: {self.reason}. `arena doctor` says more. "
            "To run bots that you trust anyway, pass --no-sandbox."
        )


class HostError(ArenaError):
    """The machine or the harness failed. Never a bot's fault."""
