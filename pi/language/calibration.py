"""Calibration's findings, notices and errors, in words for players."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any


def worded(note: str) -> str:
    return note


def worded_all(status: Mapping[str, Any]) -> dict[str, Any]:
    return dict(status)


@contextmanager
def worded_errors() -> Iterator[None]:
    yield
