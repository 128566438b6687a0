"""Talks with a person, a line at a time."""

import os
import select
from typing import TextIO

from arena.human.games import PersonLeft
from arena.text import printable

_LONGEST_LINE = 4096
_WAYS_TO_LEAVE = {"quit", "q", "exit"}


class Terminal:
    def __init__(self, keyboard: TextIO, screen: TextIO) -> None:
        self._keyboard, self._screen = keyboard, screen

    def say(self, text: str = "", end: str = "\n") -> None:
        print(printable(text), end=end, file=self._screen, flush=True)

    def ask(self, prompt: str) -> str:
        """The answer, in lower case."""
        self.say(prompt, end=" ")
        # Python notices a Ctrl-C that lands just before a read only when the read returns, so wait in short steps.
        while os.name == "posix" and self._keyboard.isatty() and not select.select([self._keyboard], [], [], 0.2)[0]:
            pass
        line = self._keyboard.readline(_LONGEST_LINE)
        if not self._keyboard.isatty():  # Nothing has echoed it.
            self.say(line.strip())
        elif not line.endswith("\n"):
            self.say()
        answer = line.strip().lower()
        if not line or answer in _WAYS_TO_LEAVE:
            raise PersonLeft
        return answer
