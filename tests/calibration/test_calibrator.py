"""Calibration during play, with the real reader and tracker on a simulated tray."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from calibration import file
from calibration.area import Area
from calibration.calibrator import Calibrator
from calibration.drawn import with_profile
from calibration.errors import CalibrationError
from hardware.frames import CameraState, FrameSource
from lab.benchmarks.calibration_common import film
from lab.simulator import mishaps, more_habits
from pi.assembly.calibrator import calibrator_for
from pi.language.calibration import worded
from pi.loop.watched_tray import WatchedTray
from tests.support.rigs import laid, measured, unknown
from tests.support.waiting import wait_until
from vision.reader import Reader
from vision.simulator import ODD_STYLES, STYLES, Rig, SimTable, SimTray, habits
from vision.tracking import Question, Throw
from vision.tracking.tracker import Tracker

RIG = Rig(tray=SimTray(half_width=4.6, half_depth=4.2), fill=0.74, fps=12)


class Camera(FrameSource):
    def __init__(self, live):
        self.live, self.locks = live, []

    def frames(self):
        return iter(())

    def lock(self, state):
        self.locks.append(state)


class Play:
    """The part of the loop that joins camera, calibrator and tracker."""

    def __init__(self, data, table, live=False, **options):
        reader, self.table, self.camera = Reader(), table, Camera(live)
        self.calibrator = calibrator_for(self.camera, data, reader, **options)
        self.tracker = Tracker(reader)
        self.wait(0.5)

    def wait(self, seconds):
        """Film what has been scripted, and return the throws and questions."""
        self.table.wait(seconds)
        events = []
        for frame in film(self.table):
            self.calibrator.see(
                replace(frame, camera=CameraState(14_000, 2.0, (1.8, 1.5), 3.0)), self.tracker
            )
            event = self.tracker.see(frame.image, frame.time_s)
            self.calibrator.on_event(event)
            events += [event] if isinstance(event, Throw | Question) else []
        return events

    def throw(self, values):
        """Throw and clear the dice, and return what was scored."""
        self.tracker.expect(len(values))
        habits.throw(self.table, values)
        events = self.wait(1.2)
        habits.pick_up(self.table)
        return [sorted(event.values) for event in events + self.wait(0.4) if isinstance(event, Throw)]

    @property
    def stage(self):
        return self.calibrator.status()["stage"]


@pytest.fixture(scope="module")
def profile():
    return measured(SimTable(RIG))


@pytest.fixture
def data(tmp_path, profile):
    file.save(tmp_path, file.Calibration(profile))
    return tmp_path


def test_serve_learns_the_tray_during_play_and_locks_the_camera(tmp_path):
    play = Play(tmp_path, SimTable(RIG), live=True, self_calibrate=True)
    for values in ([1, 2, 3], [4, 5, 6], [2, 2, 6], [1, 3, 5]):
        assert play.stage == "learning"
        assert play.throw(values) == [values]
    wait_until(lambda: not play.wait(0.1) and play.stage == "calibrated")
    assert file.load(tmp_path).profile.area.shape == "rectangular"
    assert play.camera.locks[-1] == CameraState(10_000, 2.8, (1.8, 1.5), 3.0)
    play.calibrator.set_mains(60)
    assert play.throw([3, 4, 4]) == [[3, 4, 4]]
    assert play.camera.locks[-1] == CameraState(8333, 3.36, (1.8, 1.5), 3.0)  # as bright, in one flicker
    mishaps.expose(play.table, 0.45)
    play.wait(7)
    assert (play.stage, play.camera.locks[-1]) == ("learning", CameraState())
    play.calibrator.close()


def test_dice_and_hands_beside_the_tray_are_ignored(data):
    play = Play(data, SimTable(RIG))
    play.tracker.expect(2)
    more_habits.set_down(play.table, [2, 5], outside=True)
    more_habits.fidget_outside(play.table, 1)
    assert play.wait(2) == []
    assert play.throw([3, 6]) == [[3, 6]]


def test_a_throw_into_a_moved_tray_is_scored_and_the_tray_is_learned_again(data):
    play = Play(data, SimTable(RIG), self_calibrate=True)
    old_area = play.calibrator.area
    play.table.stage.tray_shift.move(play.table.now_s, 0.4, lambda share: np.array([3.5 * share, 0, 0]))
    play.wait(0.6)
    for values in ([1, 2, 3], [4, 5, 6], [2, 2, 6], [1, 3, 5]):
        assert play.throw(values) == [values]
    assert list(map(worded, play.calibrator.take_notices())) == [
        "The tray or the camera has moved since the calibration, so I am learning the tray again."
    ]
    shift_px = np.mean(play.calibrator.area, axis=0) - np.mean(old_area, axis=0)
    assert shift_px[0] > 2 * play.table.stage.lens.die_px


@pytest.mark.parametrize(
    "other", [{"width": 480, "height": 360, "fill": 0.95}, {"tray": SimTray("bare"), "fill": 1.0}]
)
def test_a_foreign_calibration_loses_no_throw_and_a_replay_leaves_it_alone(data, other):
    stamp, play = file.stamp(data), Play(data, SimTable(replace(RIG, **other), STYLES["red"]))
    assert [play.throw(values) for values in ([1, 4, 6], [2, 3, 5])] == [[[1, 4, 6]], [[2, 3, 5]]]
    assert "calibrate again" in worded(play.calibrator.take_notices()[0])
    assert (play.stage, file.stamp(data)) == ("uncalibrated", stamp)


@pytest.mark.parametrize("zoom", [0.45, 2.2])
def test_a_calibration_for_dice_of_another_size_loses_no_throw(tmp_path, profile, zoom):
    geometry = replace(profile.geometry, distance=profile.geometry.distance / zoom)
    file.save(tmp_path, file.Calibration(replace(profile, die_px=profile.die_px * zoom, geometry=geometry)))
    play = Play(tmp_path, SimTable(RIG))
    assert [play.throw(values) for values in ([1, 4, 6], [2, 3, 5])] == [[[1, 4, 6]], [[2, 3, 5]]]
    assert play.stage == "uncalibrated"


def test_a_damaged_file_is_a_notice_and_play_goes_on(tmp_path):
    (tmp_path / file.FILE_NAME).write_text('{"format": "dicecam-calib')
    play = Play(tmp_path, SimTable(RIG))
    assert play.throw([2, 6]) == [[2, 6]]
    assert "damaged" in worded(play.calibrator.take_notices()[0])


def test_what_another_command_writes_or_deletes_is_taken_up(tmp_path, profile):
    play = Play(tmp_path, SimTable(RIG))
    file.save(tmp_path, file.Calibration(profile))
    play.wait(1.1)
    assert play.stage == "calibrated"
    file.forget(tmp_path)
    play.wait(1.1)
    assert (play.stage, play.calibrator.area) == ("uncalibrated", None)


def test_a_drawn_area_is_used_kept_and_can_be_taken_back(data):
    calibrator = Play(data, SimTable(RIG)).calibrator
    found = calibrator.area
    calibrator.set_area([(10, 10), (630, 470), (630, 10), (10, 470)])
    assert (
        set(calibrator.area)
        == set(file.load(data).profile.area.outline)
        == {(10, 10), (630, 10), (630, 470), (10, 470)}
    )
    with pytest.raises(CalibrationError, match="area_too_small"):
        calibrator.set_area([(0, 0), (9, 0), (0, 9)])
    calibrator.set_area(None)
    assert calibrator.area == found


def test_numerals_are_asked_about_until_they_are_taught_and_again_after_a_reset(tmp_path):
    play = Play(tmp_path, SimTable(RIG, ODD_STYLES["numerals"]))
    assert play.throw([2, 4, 6]) == []
    play.calibrator.start_teaching()
    while face := play.calibrator.status()["face"]:
        assert play.calibrator.teach(face, laid(play.table, [face] * 4)[0]) >= 3
    assert worded(play.calibrator.finish_teaching()).startswith(
        "Learned the ones, twos, threes, fours, fives and sixes"
    )
    play.table.vanish()
    play.wait(1)
    assert play.throw([2, 4, 6]) == [[2, 4, 6]]
    play.calibrator.reset()
    assert play.throw([1, 3, 5]) == []
    assert list(tmp_path.iterdir()) == []


def test_a_correction_is_kept_across_a_restart(tmp_path):
    image, dice = laid(SimTable(RIG, ODD_STYLES["numerals"]), [4, 6])
    Calibrator(tmp_path, Reader()).corrected(image, unknown(dice), [4, 6])
    assert Calibrator(tmp_path, Reader()).status()["taught"] == 2


@pytest.mark.parametrize("start", [Calibrator.start_teaching, Calibrator.recalibrate])
def test_setting_up_that_is_left_open_ends_by_itself(start):
    play = Play(None, SimTable(RIG))
    start(play.calibrator)
    assert play.calibrator.pauses_game
    mishaps.stall(play.table, 601)
    play.wait(601.2)
    assert not play.calibrator.pauses_game
    assert "The game goes on" in worded(play.calibrator.take_notices()[0])


def test_an_area_drawn_before_any_calibration_is_used_at_once_and_after_a_restart(tmp_path, profile):
    Play(tmp_path, SimTable(RIG)).calibrator.set_area(profile.area.outline)
    play = Play(tmp_path, SimTable(RIG), self_calibrate=True)
    assert set(play.calibrator.area) == set(profile.area.outline)
    more_habits.set_down(play.table, [2, 5], outside=True)
    assert play.wait(2) == []
    for values in ([1, 2, 3], [4, 5, 6], [2, 2, 6], [1, 3, 5]):
        assert play.throw(values) == [values]
    stored = file.load(tmp_path)
    assert (set(stored.profile.drawn_area.outline), stored.drawn) == (set(profile.area.outline), None)


@pytest.mark.parametrize(("outside", "kept"), [(1, True), (15, False)])
def test_a_drawn_area_outlives_a_die_that_bounces_out_but_not_a_tray_that_is_elsewhere(
    profile, outside, kept
):
    area = Area("drawn", profile.area.outline)
    new = replace(profile, rests=((1.0, 1.0),) * outside + profile.rests[outside:])
    before_any = file.Calibration(drawn=file.DrawnArea(area, profile.frame))
    for stored in (before_any, file.Calibration(replace(profile, drawn_area=area))):
        after, dropped = with_profile(stored, new, [SimTable(RIG).picture()])
        assert (after.profile.drawn_area, dropped) == (area if kept else None, not kept)


def test_a_notice_is_given_each_time_that_its_cause_comes_back(data):
    play = Play(data, SimTable(RIG))
    for _ in range(2):
        for start, end, told in ((0, 3.5, 1), (3.5, 0, 0)):
            shift = partial(lambda a, b, share: np.array([a + (b - a) * share, 0, 0]), start, end)
            play.table.stage.tray_shift.move(play.table.now_s, 0.4, shift)
            play.wait(6.5 if told else 1.5)
            assert len(play.calibrator.take_notices()) == told


def test_the_throws_of_calibrating_again_are_not_scored_until_it_is_cancelled(data):
    table, reader = SimTable(RIG), Reader()
    calibrator = Calibrator(data, reader)
    tray = WatchedTray(reader, calibrator=calibrator)
    tray.expect(2)

    def scored(values):
        table.wait(0.5)
        habits.throw(table, values)
        table.wait(1.2)
        habits.pick_up(table)
        table.wait(0.4)
        return [sorted(event.values) for event in map(tray.see, film(table)) if isinstance(event, Throw)]

    calibrator.recalibrate()
    assert (scored([1, 2]), calibrator.status()["throws"]) == ([], 1)
    calibrator.cancel_recalibrating()
    assert (scored([3, 4]), calibrator.status()["stage"]) == ([[3, 4]], "calibrated")
