"""`dicecam.throws`."""

import logging
import os
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, TypeAlias, overload

from dicecam.errors import DicecamError
from pi.assembly.throws import MOST_DICE, open_tray, tray_events
from vision.tracking import Question, Throw

PathLike: TypeAlias = str | os.PathLike[str]

log = logging.getLogger("dicecam")


@overload
def throws(
    source: PathLike,
    dice: int | None = None,
    *,
    questions: Literal[False] = False,
    data: PathLike | None = None,
) -> Generator[Throw, None, None]: ...


@overload
def throws(
    source: PathLike, dice: int | None = None, *, questions: bool, data: PathLike | None = None
) -> Generator[Throw | Question, None, None]: ...


def throws(
    source: PathLike, dice: int | None = None, *, questions: bool = False, data: PathLike | None = None
) -> Generator[Throw | Question, None, None]:
    """Yield each throw of a camera or a film. With `dice`, wait until that many thrown dice are at rest.

    A throw in doubt is left out, or with `questions` is yielded as a Question. The source opens at the first
    step, and closes with the generator.
    """
    if not isinstance(source, str | os.PathLike):
        raise DicecamError(f'{source!r:.40} is no source. Give a path, "picamera", "webcam" or an address.')
    if dice is not None and not (type(dice) is int and 1 <= dice <= MOST_DICE):
        raise DicecamError(f"dice can't be {dice!r:.40}. Give a whole number from 1 to {MOST_DICE}, or None.")
    return _follow(os.fspath(source), dice, questions, None if data is None else Path(data))


def _follow(
    source: str, dice: int | None, questions: bool, data: Path | None
) -> Generator[Throw | Question, None, None]:
    with ExitStack() as stack:
        camera, tray = open_tray(stack, source, data)
        tray.expect(dice)
        for event, _ in tray_events(camera, tray, log.warning):
            if isinstance(event, Throw) or (questions and isinstance(event, Question)):
                yield event
