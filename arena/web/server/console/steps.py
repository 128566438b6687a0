"""Shows a typed remedy as a button or a link. Each part of the console registers the remedies that it offers."""

from collections.abc import Mapping
from functools import singledispatch
from typing import NamedTuple

from arena.errors import Remedy


class Step(NamedTuple):
    words: str
    address: str  # from the top of the site
    fields: Mapping[str, object] | None = None  # With these it is a button that sends them. With none it is a link.
    needs_teacher: bool = True


@singledispatch
def as_step(remedy: Remedy) -> Step | None:
    """Give the console's way to take a step, or None if it has none."""
    return None
