"""The threads of live play. Events hold a reading or a save, so nothing depends on the speed."""

import math
import queue
import threading
from contextlib import contextmanager

import numpy as np
import pytest

from hardware.frames import Frame, FrameSource
from pi.loop.commands import PressStop, TypedRoll
from pi.loop.reading_thread import MOST_FRAMES, ReadingThread
from tests.support.evening import Evening, running, shared_reader
from tests.support.waiting import wait_until
from vision.simulator import habits
from vision.tracking.observation import Observation, Region

VALUES, ROLL = [1, 3, 4, 6, 6], "Ann 13466"


class Gate:
    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def before(self, work):
        def held(*arguments, **keywords):
            self.reached.set()
            assert self.opened.wait(60)
            return work(*arguments, **keywords)

        return held


class Camera(FrameSource):
    live = True

    def __init__(self, table):
        self._table, self._frames = table, queue.Queue()

    def film(self):
        """Send all that is scripted, and wait until every frame of it has been watched."""
        self.show(self._table.frames())

    def show(self, pictures):
        for image, time_s in pictures:
            self._frames.put(Frame(round(30 * time_s), time_s, image))
        wait_until(lambda: not self._frames.unfinished_tasks)

    def frames(self):
        while frame := self._frames.get():
            yield frame
            self._frames.task_done()

    def interrupt(self):
        self._frames.put(None)


class HeldReader:
    """Reads as usual until it is given a gate."""

    gate = None

    def __getattr__(self, name):
        work = getattr(shared_reader(), name)
        return self.gate.before(work) if self.gate and callable(work) else work


@contextmanager
def live_game():
    reader, gate = HeldReader(), Gate()
    evening = Evening(reader=reader)
    camera = Camera(evening.table)
    with running(evening.loop, camera) as do:
        try:
            camera.film()
            wait_until(lambda: evening.loop.sight)  # The first frame has been read, so no gate holds that up.
            yield evening, camera, reader, gate, do
        finally:
            gate.opened.set()


def play_on_until(evening, camera, done):
    def after_more_frames():
        evening.wait(0.1)
        camera.film()
        return done()

    wait_until(after_more_frames)


def test_dice_that_are_taken_while_the_reader_is_stuck_are_watched_and_scored():
    with live_game() as (evening, camera, reader, gate, _):
        reader.gate = gate
        evening.throw(VALUES)
        habits.pick_up(evening.table)
        camera.film()
        assert gate.reached.wait(30)
        assert not evening.log.moves
        gate.opened.set()
        play_on_until(evening, camera, lambda: evening.log.of("roll", "question"))
    assert evening.log.moves == [ROLL]


def test_a_throw_is_watched_while_a_save_is_stuck(monkeypatch):
    with live_game() as (evening, camera, _, gate, _):
        monkeypatch.setattr(evening.store, "save", gate.before(evening.store.save))
        evening.loop.submit(TypedRoll((6,) * 5))
        assert gate.reached.wait(30)
        evening.wait(0.5)
        evening.throw(VALUES)
        camera.film()
        assert not evening.log.moves
        gate.opened.set()
        play_on_until(evening, camera, lambda: len(evening.log.moves) == 2)
    assert evening.log.moves == ["Ann 66666", ROLL]


def test_stop_waits_for_a_roll_that_is_being_read():
    with live_game() as (evening, camera, reader, gate, do):
        reader.gate = gate
        evening.throw(VALUES)
        camera.film()
        assert gate.reached.wait(30)
        assert do(PressStop()).stop_waiting
        gate.opened.set()
        play_on_until(evening, camera, lambda: evening.log.of("stop"))
    assert evening.log.moves == [ROLL, "Ann stop"]


class FailingReader:
    failures = 0

    def read(self, image, size=None, boxes=None):
        if self.failures:
            self.failures -= 1
            raise ZeroDivisionError
        return shared_reader().read(image, size, boxes)


@pytest.mark.parametrize("failures", [1, math.inf])
def test_a_failed_read_is_a_fault_that_passes_and_the_next_throw_is_scored(failures):
    reader = FailingReader()
    evening = Evening(reader=reader)
    camera = Camera(evening.table)
    with running(evening.loop, camera):
        evening.throw([6] * 5)
        play_on_until(evening, camera, lambda: evening.log.moves)
        reader.failures = failures
        evening.throw(VALUES)
        play_on_until(evening, camera, lambda: "reader" in evening.loop.snapshot.faults)
        if failures == 1:  # the read is tried again, so not even this throw is lost
            play_on_until(evening, camera, lambda: len(evening.log.moves) == 2)
        evening.wait(2.0)
        camera.film()
        reader.failures = 0
        play_on_until(evening, camera, lambda: not evening.loop.snapshot.faults)
        evening.throw([1] * 5)
        play_on_until(evening, camera, lambda: evening.log.moves[-1] == "Ann 11111")
    assert evening.log.moves[1:-1] == [ROLL] or failures > 1


def test_an_error_in_the_cameras_thread_is_a_fault_too():
    evening = Evening()
    camera = Camera(evening.table)
    with running(evening.loop, camera):
        camera.film()
        camera.show([(np.zeros((0, 0, 3), np.uint8), evening.table.now_s)])
        play_on_until(evening, camera, lambda: "reader" in evening.loop.snapshot.faults)
        evening.throw(VALUES)
        play_on_until(evening, camera, lambda: evening.log.moves)
    assert evening.log.moves == [ROLL]


def held_behind_a_stuck_reader(count):
    """The numbers of the observations that keep their frames. Dice come to rest in every fifth."""
    gate, image = Gate(), np.zeros((8, 8, 3), np.uint8)
    reading = ReadingThread(gate.before(lambda seen: seen.time_s))
    observations = [Observation(number, 0, 1, (image, image), None) for number in range(count)]
    for seen in observations[::5]:
        seen.regions.append(Region((0, 0, 8, 8), seen.time_s))
    for seen in observations:
        reading.submit(seen, lambda: None)
        assert gate.reached.wait(30)
    held = [seen.time_s for seen in observations if seen.images]
    gate.opened.set()
    assert [reading.take(wait=True) for _ in observations] == list(range(count))
    return held


def test_few_frames_are_held_behind_a_stuck_reader_and_they_are_those_with_dice_at_rest():
    assert held_behind_a_stuck_reader(100) == [0, *range(0, 100, 5)[-MOST_FRAMES:], 99]


def test_a_reader_that_lags_a_little_gets_every_frame_as_in_a_replay():
    assert held_behind_a_stuck_reader(MOST_FRAMES + 2) == list(range(MOST_FRAMES + 2))
