"""A lens with a motor, and a flickering lamp, for the fake cameras. The numbers are illustrative."""

import cv2
import numpy as np

MANUAL, ON_TRIGGER, CONTINUOUS = range(3)
IDLE, SCANNING, FOCUSED, FAILED = range(4)
TRAY_DIOPTRES = 3.3
SCAN_FRAMES = 4
READOUT_S = 0.02


def defocused(image, dioptres):
    sigma = min(abs(dioptres), 4) * image.shape[1] / 400
    return cv2.GaussianBlur(image, (0, 0), sigma) if sigma > 0.1 else image


class Autofocus:
    """Follows the modes and states of libcamera's af.cpp.

    In continuous mode it scans once and then stays, still saying "focused", as in picamera2#1272.
    """

    def __init__(self):
        self.subject = self.position = TRAY_DIOPTRES
        self.finds_focus = True
        self.passing = None  # the dioptres of something that the next scan catches in passing
        self.mode, self.state, self.cycles, self._frames_left = MANUAL, IDLE, 0, 0

    def apply(self, controls):
        """The mode goes first, and decides whether the other controls count."""
        if (mode := controls.get("AfMode", self.mode)) != self.mode:
            self.mode, self.state = mode, IDLE
            if mode == CONTINUOUS:
                self._scan()
        if self.mode == MANUAL:
            self.position = controls.get("LensPosition", self.position)
        if self.mode == ON_TRIGGER and controls.get("AfTrigger") == 0 and self.state != SCANNING:
            self.cycles += 1
            self._scan()

    def step(self):
        if self.state != SCANNING:
            return
        self._frames_left -= 1
        if self._frames_left:
            self.position += (self.subject - self.position) / 2
        elif self.finds_focus:
            self.state, self.position, self.passing = FOCUSED, self.passing or self.subject, None
        else:
            self.state, self.position = FAILED, self.subject + 1

    def project(self, image):
        return defocused(image, self.position - self.subject)

    def _scan(self):
        self.state, self._frames_left = SCANNING, SCAN_FRAMES


def under_lamp(image, mains_hz, exposure_s, time_s):
    """Each row gathers the lamp's ripple over its own exposure, so whole periods leave no bands."""
    row_times_s = time_s + np.linspace(0, READOUT_S, len(image))
    ripple = 0.6 * np.sinc(2 * mains_hz * exposure_s) * np.sin(4 * np.pi * mains_hz * row_times_s)
    return np.clip(image * (1 + ripple[:, None, None]), 0, 255).round().astype(np.uint8)
