"""The base of `Rules` and `Reveal`. They aren't dataclasses, since importing those would add 7 ms to a bot's start."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self, dataclass_transform


@dataclass_transform(frozen_default=True)
class FrozenRecord:
    """A record whose attributes are those that its class annotates. It unpacks to the ones that `_fields` names.

    Bots use it as they use the SDK's named tuples, so it has their methods. It is compared and shown by `_asdict`.
    """

    _fields: ClassVar[tuple[str, ...]]
    _names: ClassVar[tuple[str, ...]] = ()
    _defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        cls._names = (*cls._names, *cls.__annotations__)
        cls._defaults = {name: getattr(cls, name) for name in cls._names if hasattr(cls, name)}

    def __init__(self, *in_order: Any, **by_name: Any) -> None:
        given = dict(zip(self._names, in_order, strict=False), **by_name)
        values = self._defaults | given
        if len(given) < len(in_order) + len(by_name) or values.keys() != set(self._names):
            raise TypeError(f"{type(self).__name__} takes one value for each of {', '.join(self._names)}")
        vars(self).update(values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__}.{name} can't be changed")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__}.{name} can't be deleted")

    def __iter__(self) -> Iterator[Any]:
        return map(vars(self).__getitem__, self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __getitem__(self, index: int | slice) -> Any:
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, tuple):
            return tuple(self._asdict().values()) == other
        return isinstance(other, FrozenRecord) and other._asdict() == self._asdict()

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({values})"

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    __replace__ = _replace
