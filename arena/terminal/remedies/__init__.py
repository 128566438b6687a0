"""Shows a typed remedy as a sentence with a command to paste."""

from arena.terminal.remedies import contests, course, lab, setting_up, sheets  # noqa: F401
from arena.terminal.remedies.words import as_command, with_remedies

__all__ = ["as_command", "with_remedies"]
