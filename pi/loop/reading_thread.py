"""Reads dice in a thread of its own, so that neither the camera nor the game waits for a reading."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from vision.tracking.observation import Observation
from vision.tracking.tracks import Scene

# Frames with settled regions that may wait to be read, at up to 8 MB each. A throw makes about three.
MOST_FRAMES = 6


class ReadingThread:
    """Observations go in from the camera's thread, and scenes come out in the same order to the loop's."""

    def __init__(self, read: Callable[[Observation], Scene]) -> None:
        self._read = read
        self._pool = ThreadPoolExecutor(1, "reader")
        self._scenes: deque[Future[Scene]] = deque()
        self._holding: list[tuple[Observation, Future[Scene]]] = []

    def submit(self, seen: Observation, on_done: Callable[[], None]) -> None:
        """When reading lags, only the frames that prove a roll are kept: a hand may soon cover those dice."""
        waiting = [(each, scene) for each, scene in self._holding if not scene.done()]
        self._holding = [(each, scene) for each, scene in waiting if each.regions][-MOST_FRAMES:]
        for each, _ in set(waiting) - set(self._holding):
            each.images = None
        scene = self._pool.submit(self._read, seen)
        self._holding.append((seen, scene))
        self._scenes.append(scene)
        scene.add_done_callback(lambda _: on_done())

    def take(self, wait: bool = False) -> Scene | None:
        """The oldest scene, if it is ready. Whatever the reading raised is raised here."""
        return self._scenes.popleft().result() if self._scenes and (wait or self._scenes[0].done()) else None
