"""Two phones tap at random in the Set up view and the game, while dice are thrown under a live camera."""

import logging
import random
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import wraps

import pytest

from calibration.calibrator import Calibrator
from pi.errors import DicecamError
from scoring import Roll
from tests.support.live_throws import throw_at
from tests.support.scoreboard import served
from tests.support.waiting import wait_until
from vision.simulator import Rig, SimTable, habits
from vision.tracking.detection import Detector
from vision.tracking.segmentation import Segmenter
from vision.tracking.tracker import Tracker

SEED, THROWS = 1, 4
AREA = [[40, 20], [600, 20], [600, 460], [40, 460]]
STEPS = (
    "recalibrate",
    "cancel-recalibrating",
    "reset",
    "start-teaching",
    "finish-teaching",
    "cancel-teaching",
)
MOVES = ("stop", "continue", "undo", "redo", "next-players-roll", "rematch", "skip")
TAPS = [
    *(("POST", "/ui/calibration", {"step": step}) for step in STEPS),
    *(("POST", "/ui/calibration", {"step": "teach", "face": face}) for face in (1, 2)),
    *(("POST", "/ui/calibration", {"step": "set-area", "area": area}) for area in (AREA, None)),
    *(("POST", "/api/moves", {"move": move}) for move in MOVES),
    *(("POST", "/api/moves", {"move": "roll", "values": [6] * count}) for count in (4, 5)),
    *(("POST", "/api/games", {"game": game, "players": ["Ann", "Ben"]}) for game in ("drop-dead", "yatzy")),
    *(("POST", "/ui/settings", {"accept_placed": accept}) for accept in (False, True)),
    ("POST", "/ui/reports", {"instead": "nothing", "back": 0}),
    ("POST", "/ui/checks", {}),
    *(("GET", f"/ui/{path}", None) for path in ("calibration", "camera.jpg?overlay", "question.jpg")),
]
# Each group of methods shares some mutable state, so one thread must make all the calls of a group.
OWNED = {
    "camera": [(Segmenter, "observe")],
    "reader": [(Detector, "detect"), (Detector, "refit")],
    "loop": [
        *((Tracker, name) for name in ("judge", "expect", "accept", "dismiss", "refit")),
        *((Calibrator, name) for name in ("see", "on_event", "corrected", "teach", "set_area", "status")),
    ],
}


@pytest.fixture
def callers(monkeypatch):
    """The threads that call each group of OWNED, once the test has cleared those of the start."""
    threads = defaultdict(set)

    def noting(group, method):
        @wraps(method)
        def noted(*arguments, **keywords):
            threads[group].add(threading.get_ident())
            return method(*arguments, **keywords)

        return noted

    for group, methods in OWNED.items():
        for owner, name in methods:
            monkeypatch.setattr(owner, name, noting(group, getattr(owner, name)))
    return threads


def no_probe(*arguments):
    raise DicecamError("The speed check plays a game in a process of its own, which shares nothing.")


def mend(table, rng):
    """Correct one die of the latest roll, which teaches the reader from that roll's picture."""
    now = table.loop.snapshot
    rolls = [
        (n, step.move.values) for n, step in enumerate(now.game.steps(), 1) if isinstance(step.move, Roll)
    ]
    bodies = [{"move": n, "was": was, "values": [rng.choice([3, 4]), *was[1:]]} for n, was in rolls[-1:]]
    return [("POST", f"/ui/games/{now.game_id}/mend", body) for body in bodies]


def lesson(face):
    steps = [{"step": "start-teaching"}, {"step": "teach", "face": face}, {"step": "finish-teaching"}]
    return [("POST", "/ui/calibration", step) for step in steps]


def test_no_tap_at_any_moment_breaks_anything(tmp_path, callers, caplog, monkeypatch):
    monkeypatch.setattr("pi.bench.live.run_probe", no_probe)
    rng, tray, answers = random.Random(SEED), SimTable(Rig(fps=15), seed=SEED), []
    with served(tmp_path, camera=True) as table, ThreadPoolExecutor(2) as phones:
        token = table.pair()
        callers.clear()

        def tap(calls):
            return [(call, table.call(*call, token=token)) for call in calls]

        def among_taps(frames, first=()):
            answers.append(phones.submit(tap, first))
            for frame in frames:
                if rng.random() < 0.5:
                    wait_until(lambda: sum(not answer.done() for answer in answers) < 2)
                    answers.append(phones.submit(tap, [next(taps)]))
                yield frame

        taps = (call for _ in range(100) for call in rng.sample(TAPS, len(TAPS)))
        tray.wait(0.4)
        for _ in range(THROWS):
            face = rng.randint(1, 6)
            habits.throw(tray, [face] * 5)
            table.camera.film(among_taps(tray.frames(), mend(table, rng)))
            tray.wait(0.8)  # the lesson comes just as the reader is busy with the same dice
            habits.pick_up(tray, reach_s=0.2)
            table.camera.film(among_taps(tray.frames(), lesson(face)))
        made = [pair for answer in answers for pair in answer.result()]
        assert [(call, answer.body) for call, answer in made if answer.status >= 500] == []
        assert all(call in [call for call, _ in made] for call in TAPS)

        tap(
            [
                ("POST", "/ui/calibration", {"step": "reset"}),
                ("POST", "/ui/settings", {"accept_placed": True}),
            ]
        )
        tray.wait(1.0)
        table.camera.film(tray.frames())
        wait_until(lambda: not table.loop.run_soon(lambda: table.loop._tray.settling).result())
        table.start()
        throw_at(table, tray, [1, 3, 4, 6, 6])
        assert table.loop.snapshot.game.state.turn_total == 20
        habits.pick_up(tray)
        mending = phones.submit(tap, mend(table, rng))
        table.camera.film(tray.frames())
        assert [answer.status for _, answer in mending.result()] == [200]
        assert not table.loop.snapshot.faults
    assert [record.message for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert {group: len(threads) for group, threads in callers.items()} == dict.fromkeys(OWNED, 1)
