"""The ways on from what a league's run, a final or a playoff refuses or warns of."""

from dataclasses import dataclass

from arena.errors import Remedy


@dataclass(frozen=True)
class ChooseOneSeed(Remedy):
    """Ask either for a new secret seed or for a fixed one."""


@dataclass(frozen=True)
class GoOnAsItBegan(Remedy):
    """Go on with a contest in the sandbox, or without it, as its first games were played."""

    sandboxed: bool


@dataclass(frozen=True)
class PlayFirstFinal(Remedy):
    """Play the final of a league that has had none."""


@dataclass(frozen=True)
class PlayAnotherFinal(Remedy):
    """Play a final on new dice."""


@dataclass(frozen=True)
class AddWorkToFinal(Remedy):
    """Let work that comes after the final was drawn play against the same field."""

    who: str | None = None


@dataclass(frozen=True)
class StartAnotherPlayoff(Remedy):
    """Start a playoff on new dice."""


@dataclass(frozen=True)
class FinishTheFinal(Remedy):
    """Go on with a final that was stopped."""


@dataclass(frozen=True)
class GradeThatFinal(Remedy):
    """Grade a final as it was, whatever the tournament file says now."""

    number: int


@dataclass(frozen=True)
class LimitTheTime(Remedy):
    """Stop a final after a time, to go on with it later."""
