"""The tutorial, at the terminal."""

import contextlib
import textwrap

from arena.cli.play.person import PersonSeat
from arena.cli.play.terminal import Terminal
from arena.game import Bid
from arena.human.games import PersonLeft
from arena.human.tutorial import FAREWELL, NAMES, WELCOME, Lesson, all_lessons, play_script
from arena.human.words import spoken
from arena.protocol import Move
from arena.sdk import Turn


def teach(terminal: Terminal, *, show_hints: bool) -> None:
    """Take a person through the lessons, until they finish or leave."""
    terminal.say(textwrap.fill(f"{WELCOME} Type quit to leave.", 78))
    with contextlib.suppress(PersonLeft):
        play_script(_Pupil(terminal, show_hints))
        terminal.say(_set_off(FAREWELL, "To play a real game, with the odds shown: arena play --hints"))


class _Pupil(PersonSeat):
    def __init__(self, terminal: Terminal, show_hints: bool) -> None:
        super().__init__(terminal, NAMES, show_hints=show_hints)
        self._lessons = all_lessons()

    def choose(self, turn: Turn) -> Move:
        lesson = next(self._lessons)
        assert lesson.move
        typed = f"{lesson.move.quantity} {lesson.move.face}, or " if isinstance(lesson.move, Bid) else ""
        self.terminal.say(_set_off(lesson, f"Type {typed}{spoken(lesson.move)}."))
        while super().choose(turn) != lesson.move:
            self.terminal.say(f"  That is legal, but this lesson goes on from another move: {spoken(lesson.move)}.")
        return lesson.move


def _set_off(lesson: Lesson, what_next: str) -> str:
    text = f"{lesson.title}. {lesson.text} {what_next}"
    return f"\n{textwrap.fill(text, 78, initial_indent='  > ', subsequent_indent='  > ')}\n"
