"""Reads dice in a thread of its own, so that neither the camera nor the game waits for a reading."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from vision.tracking.observation import Observation
from vision.tracking.tracks import Scene

# So many observations may keep their frames while they wait, at up to 8 MB each. A throw needs about four.
MOST_FRAMES = 6


class ReadingThread:
    """Observations go in from the camera's thread, and scenes come out in the same order to the loop's."""

    def __init__(self, read: Callable[[Observation], Scene]) -> None:
        self._read = read
        self._pool = ThreadPoolExecutor(1, "reader")
        self._scenes: deque[Future[Scene]] = deque()
        # An observation belongs to the camera's thread until the reader takes it off this list.
        self._waiting: list[Observation] = []
        self._handing_over = threading.Lock()

    def submit(self, seen: Observation, on_done: Callable[[], None]) -> None:
        """A reader that lags a little still gets every frame, and so decides just as in a replay.

        If it lags more, the frames in which something came to rest are kept: a hand may soon cover it.
        """
        with self._handing_over:
            kept = sorted(self._waiting, key=lambda each: bool(each.regions))[-MOST_FRAMES:]
            for each in self._waiting:
                each.images = each.images if each in kept else None
            self._waiting = [*kept, seen]
        self._expect(self._pool.submit(self._take_and_read, seen), on_done)

    def fail(self, error: Exception, on_done: Callable[[], None]) -> None:
        """Pass on, in its turn, an error that the camera's thread met in place of an observation."""
        failure: Future[Scene] = Future()
        failure.set_exception(error)
        self._expect(failure, on_done)

    def take(self, wait: bool = False) -> Scene | None:
        """The oldest scene, if it is ready. Whatever its making raised is raised here."""
        return self._scenes.popleft().result() if self._scenes and (wait or self._scenes[0].done()) else None

    def _expect(self, scene: Future[Scene], on_done: Callable[[], None]) -> None:
        self._scenes.append(scene)
        scene.add_done_callback(lambda _: on_done())

    def _take_and_read(self, seen: Observation) -> Scene:
        with self._handing_over:
            self._waiting = [each for each in self._waiting if each is not seen]
        return self._read(seen)
