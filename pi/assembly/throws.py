"""Follows a source's throws with no game, for `dicecam rolls` and for Python programs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from hardware.frames import FrameSource
from hardware.sources import is_live, open_source
from pi.assembly import watch_tray
from pi.language.questions import worded
from pi.loop.tray import Tray
from pi.settings import load_settings
from pi.system.paths import data_folder
from vision.tracking import Event, Question

MOST_DICE = 40


def open_tray(stack: ExitStack, source: str, data: Path | None) -> tuple[FrameSource, Tray]:
    data = data_folder(data, live=is_live(source))
    settings = load_settings(data)
    camera = stack.enter_context(open_source(source, settings.camera, data))
    return camera, watch_tray(stack, camera, settings, None, data)[0]


def tray_events(
    camera: FrameSource, tray: Tray, tell: Callable[[str], None], stopped: Callable[[], bool] = lambda: False
) -> Iterator[tuple[Event, int]]:
    """Yield what the tracker says, with the number of the newest frame. Notices go to `tell`."""
    index = 0
    camera.skip_unless(tray.wants)
    for frame in camera.frames():
        if stopped():
            return
        index = frame.index
        if camera.live:
            tray.watch(frame, wake=lambda: None)  # What it finds is collected with the next frame.
        if event := tray.see(frame):
            yield _with_words(event), index
        for notice in tray.take_notices():
            tell(notice)
    if event := tray.finish():
        yield _with_words(event), index


def _with_words(event: Event) -> Event:
    return replace(event, reason=str(worded(event))) if isinstance(event, Question) else event
