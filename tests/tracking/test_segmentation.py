"""Large things that lie still and are no hand. Frames are drawn here, with dice 24 px wide."""

import itertools

import cv2
import numpy as np

from vision.tracking.segmentation import Segmenter

SKIN, FRAME_S = (120, 160, 220), 1 / 15


def tray():
    grain = np.random.default_rng(0).integers(30, 130, (60, 80, 1), np.uint8).repeat(3, axis=2)
    return cv2.resize(grain, (640, 480), interpolation=cv2.INTER_NEAREST)


def with_arm(image, x):
    return cv2.rectangle(image.copy(), (x, 100), (x + 130, 480), SKIN, cv2.FILLED)


def swept(image, xs=range(40, 480, 40)):
    return [with_arm(image, x) for x in xs]


def sees_a_hand_after(first, *frames):
    segmenter = Segmenter(first, 0)
    segmenter.die_px = 24
    for number, frame in enumerate(frames, 1):
        segmenter.observe(frame, number * FRAME_S)
    return segmenter.seen.hand is not None


def changed(image, box):
    """With another pattern in the box, whose edges are as strong as the tray's own."""
    other = image.copy()
    other[box] = np.roll(image, 40, axis=1)[box] + np.array([0, 0, 110], np.uint8)
    return other


def test_an_arm_that_stops_is_still_a_hand():
    frames = swept(tray())
    assert sees_a_hand_after(tray(), *frames, *frames[-1:] * 15)


def test_a_heap_that_an_arm_has_left_in_the_tray_is_no_hand():
    heap = changed(tray(), np.s_[160:320, 200:360])
    assert not sees_a_hand_after(tray(), *swept(tray())[:6], *swept(heap)[6:], *[heap] * 10)


def test_a_crowd_of_dice_that_an_arm_has_left_on_bare_felt_is_no_hand():
    felt = np.full((480, 640, 3), (40, 90, 30), np.uint8)
    crowd = felt.copy()
    for x, y in itertools.product(range(220, 400, 28), range(160, 300, 28)):
        cv2.rectangle(crowd, (x, y), (x + 23, y + 23), (230, 230, 230), cv2.FILLED)
        cv2.circle(crowd, (x + 12, y + 12), 3, (20, 20, 20), cv2.FILLED)
    assert not sees_a_hand_after(felt, *swept(felt)[:6], *swept(crowd)[6:], *[crowd] * 10)


def test_a_die_in_flight_is_seen_after_weeks_of_watching():
    felt, weeks_s = np.full((480, 640, 3), 60, np.uint8), 3e6
    segmenter = Segmenter(felt, 0)
    segmenter.die_px = 24
    segmenter.observe(felt, weeks_s)
    for number, x in enumerate(range(100, 400, 30), 1):
        frame = cv2.rectangle(felt.copy(), (x, 200), (x + 24, 224), (230, 230, 230), cv2.FILLED)
        assert segmenter.observe(frame, weeks_s + number / 30).flying


def test_a_glow_at_the_edge_is_no_hand_once_an_arm_has_passed_over_it():
    lit = changed(tray(), np.s_[400:, 200:400])
    lighting = *swept(tray())[:6], *swept(lit)[6:], *[lit] * 10
    assert not sees_a_hand_after(tray(), *lighting, *swept(lit), *[lit] * 10)
