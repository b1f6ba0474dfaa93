"""A value that a script changes over time."""

from bisect import bisect_right, insort
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, TypeVar

T = TypeVar("T")
_START = attrgetter("start_s")


@dataclass(frozen=True)
class _Transition(Generic[T]):
    start_s: float
    end_s: float
    path: Callable[[float], T]  # from the share of the change that is done, 0 to 1
    final: T


class Timeline(Generic[T]):
    """The latest change to have begun decides. While a value holds, it is the very same object."""

    def __init__(self, value: T) -> None:
        self._changes: list[_Transition[T]] = []
        self.set(float("-inf"), value)

    def set(self, time_s: float, value: T) -> None:
        self.move(time_s, 0, lambda _: value)

    def move(self, start_s: float, seconds: float, path: Callable[[float], T]) -> None:
        insort(self._changes, _Transition(start_s, start_s + seconds, path, path(1.0)), key=_START)

    def at(self, time_s: float) -> T:
        change = self._changes[self._index(time_s)]
        if time_s >= change.end_s:
            return change.final
        return change.path((time_s - change.start_s) / (change.end_s - change.start_s))

    def moving(self, time_s: float) -> bool:
        return time_s < self._changes[self._index(time_s)].end_s

    @property
    def end_s(self) -> float:
        """When the last scripted change is over."""
        return self._changes[-1].end_s

    def forget(self, before_s: float) -> None:
        """Drop the past, so that a long script takes no more memory than a short one."""
        del self._changes[: self._index(before_s)]

    def _index(self, time_s: float) -> int:
        return max(bisect_right(self._changes, time_s, key=_START) - 1, 0)
