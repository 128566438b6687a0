"""Keeps the slow part of grading, which is to rate every bot, for as long as the stored games are the same."""

from collections.abc import Callable
from typing import TypeVar, cast

T = TypeVar("T")


class Outdated(Exception):
    """Other bots, baselines or finals count now than when the memory was filled."""


class Memory:
    """It holds the answer to the first question that it is asked. From then on, threads may share it."""

    def __init__(self) -> None:
        self._question: object = None
        self._answer: object = None

    @property
    def is_filled(self) -> bool:
        return self._question is not None

    def recall(self, question: object, work_out: Callable[[], T]) -> T:
        """`question` is all that the answer depends on, besides the stored games."""
        if self._question is None:
            self._answer = work_out()
            self._question = question
        elif question != self._question:
            raise Outdated
        return cast(T, self._answer)
