"""Turn a stream of frames into throws and questions. docs/contributing/tracking.md explains how."""

from typing import TYPE_CHECKING, Any

from vision.tracking.events import Cleared, Event, Question, QuestionKind, Throw

if TYPE_CHECKING:
    from vision.tracking.tracker import Tracker

__all__ = ["Cleared", "Event", "Question", "QuestionKind", "Throw", "Tracker"]


def __getattr__(name: str) -> Any:
    # A typed game uses the events but has no camera, and must start without OpenCV.
    if name == "Tracker":
        from vision.tracking.tracker import Tracker

        return Tracker
    raise AttributeError(name)
