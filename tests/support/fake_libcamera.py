"""Enough of the `libcamera` module for the real picamera2 to run on a PC.

Pictures are resized, defocused and banded by a lamp, but not cropped or brightened. Tests use it through
fake_camera.py.
"""

import os
import sys
import threading
import time
from contextlib import nullcontext, suppress
from dataclasses import make_dataclass
from enum import Enum
from types import SimpleNamespace

import cv2
import numpy as np

from tests.support.fake_optics import MANUAL, Autofocus, under_lamp

MODES = {
    "ov5647": [(640, 480), (1296, 972), (1920, 1080), (2592, 1944)],
    "imx219": [(640, 480), (1640, 1232), (1920, 1080), (3280, 2464)],
    "imx708": [(1536, 864), (2304, 1296), (4608, 2592)],
    "imx519": [(1280, 720), (2328, 1748), (4656, 3496)],
}
# Each control's lowest, highest and default value. They are illustrative.
LIMITS = {
    "AeEnable": (False, True, True),
    "AeFlickerMode": (0, 1, 0),
    "AeFlickerPeriod": (100, 1_000_000, 0),
    "AnalogueGain": (1.0, 16.0, 1.0),
    "AnalogueGainMode": (0, 1, 0),
    "AwbEnable": (False, True, True),
    "ColourGains": (0.0, 32.0, (1.0, 1.0)),
    "ExposureTime": (30, 66666, 20000),
    "ExposureTimeMode": (0, 1, 0),
    "FrameDurationLimits": (17849, 250000, (33333, 33333)),
}
FOCUS_LIMITS = {"AfMode": (0, 2, 0), "AfTrigger": (0, 1, 0), "LensPosition": (0.0, 15.0, 1.0)}
METERED_US = 14_000  # the exposure that the scene calls for, which suits neither mains frequency
RAW_FORMAT = "SBGGR10_CSI2P"


def _struct(name, *fields):
    struct = make_dataclass(name, [(field, int, 0) for field in fields], eq=False)
    struct.__str__ = lambda self: name  # picamera2 reuses __str__ as __repr__
    return struct


# The types and constants that picamera2 looks up on the module.
_libcamera = sys.modules[__name__]
Size = make_dataclass("Size", ["width", "height"])
Rectangle = type("Rectangle", (), {})
Id = make_dataclass("Id", ["name", ("type", object, None)], frozen=True)
Transform = _struct("Transform", "source", "hflip", "vflip", "transpose")
ColorSpace = _struct("ColorSpace", "source", "primaries", "transferFunction")
ColorSpace.Sycc = ColorSpace.Smpte170m = ColorSpace.Rec709 = ColorSpace.Raw = ColorSpace
ColorSpace.YcbcrEncoding = SimpleNamespace(Null=0)
ColorSpace.Range = SimpleNamespace(Full=1)
StreamRole = Enum("StreamRole", "Raw StillCapture VideoRecording Viewfinder")
Orientation = Enum("Orientation", [f"Rotate{a}{m}" for a in (0, 90, 180, 270) for m in ("", "Mirror")])
ControlType = Enum("ControlType", "Rectangle Size")
Status = Enum("Status", "Valid Adjusted Invalid Complete Success")
PixelFormat = str
SensorConfiguration = SimpleNamespace
FrameMetadata = SimpleNamespace(Status=Status)
controls = SimpleNamespace(**{name: Id(name) for name in LIMITS | FOCUS_LIMITS})


class CameraConfiguration(list):
    Status = Status
    at = list.__getitem__
    sensor_config = None

    def validate(self):
        for stream in self:
            row_bytes = stream.size.width * (3 if stream.pixel_format == "RGB888" else 1)
            stream.stride = (row_bytes // 64 + 1) * 64  # always padded, so that ignoring the stride fails
            planes = 1.5 if stream.pixel_format == "YUV420" else 1
            stream.frame_size = int(stream.stride * stream.size.height * planes)
        known = all(stream.pixel_format in ("RGB888", "YUV420", RAW_FORMAT) for stream in self)
        return Status.Valid if known else Status.Invalid


class Allocator:
    """Ordinary memory, in place of picamera2's DmaAllocator."""

    acquire = release = staticmethod(lambda buffers: None)
    sync = staticmethod(lambda allocator, buffer, write: nullcontext(buffer.data))

    def allocate(self, configuration, use_case):
        self.buffers = {
            stream.stream: [_buffer(stream) for _ in range(stream.buffer_count)] for stream in configuration
        }.get


def _buffer(stream):
    data = np.full(stream.frame_size, 128, np.uint8)
    return SimpleNamespace(config=stream, data=data, metadata=SimpleNamespace(status=Status.Success))


class Request:
    Status = Status
    status = Status.Complete

    def __init__(self, cookie):
        self.cookie, self.buffers, self.controls = cookie, {}, {}
        self.add_buffer = self.buffers.__setitem__
        self.set_control = self.controls.__setitem__
        self.reuse = self.controls.clear

    def fill(self, image):
        for buffer in self.buffers.values():
            stream = buffer.config
            width, height = stream.size.width, stream.size.height
            rows = buffer.data.reshape(-1, stream.stride)
            if stream.pixel_format == "RGB888":
                rows[:, : width * 3] = cv2.resize(image, (width, height)).reshape(height, width * 3)
            elif stream.pixel_format == "YUV420":  # brightness only: the colour planes stay neutral
                rows[:height, :width] = cv2.cvtColor(cv2.resize(image, (width, height)), cv2.COLOR_BGR2GRAY)


class Camera:
    """Its sensor runs on its own clock, and a frame for which no buffer is queued is lost.

    `expose(frame_s)` returns (BGR image, nanoseconds, seconds to the next), or None while it is silent.
    """

    id = "/base/i2c/fake"
    create_request = Request

    def __init__(self, expose, model):
        family = model.partition("_")[0]
        limits = LIMITS | (FOCUS_LIMITS if family == "imx708" else {})
        self.controls = {
            Id(name): SimpleNamespace(min=low, max=high, default=default)
            for name, (low, high, default) in limits.items()
        }
        self.properties = {Id("Model"): model, Id("ColorFilterArrangement"): 0}
        sizes = [Size(*mode) for mode in MODES[family]]
        self.formats = SimpleNamespace(pixel_formats=[RAW_FORMAT], sizes=lambda _: sizes)
        self.expose = expose
        self.queued = []
        self.queue_request = self.queued.append
        self.values = {}
        self.acquired = False
        self.configurations = []
        self.lens = Autofocus() if family == "imx708" else None
        self.lamp_hz = None  # the mains frequency of a lamp that flickers
        self.lost = 0
        self.responsive = threading.Event()  # clear it, and stopping hangs, as in picamera2#1275
        self.responsive.set()

    def acquire(self):
        if self.acquired:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.acquired = True

    def release(self):
        self.acquired = False

    def configure(self, configuration):
        self.configurations.append(configuration)

    def generate_configuration(self, roles):
        return CameraConfiguration(SimpleNamespace(stream=object(), formats=self.formats) for _ in roles)

    def start(self, controls):
        self.values = {key: info.default for key, info in self.controls.items()}
        if self.lens:
            self.lens.mode = MANUAL
        self.apply({key: value for key, value in controls.items() if not _is_automatic(key, value)})
        self.halt = threading.Event()
        self.thread = threading.Thread(target=self.run, daemon=True)
        self.thread.start()

    def run(self):
        due_s = time.monotonic()
        while not self.halt.wait(max(due_s - time.monotonic(), 0.001)):
            due_s = max(due_s, time.monotonic() - 0.005)  # a busy computer slows it, but brings no burst
            if (exposure := self.expose(self.values[Id("FrameDurationLimits")][0] / 1e6)) is None:
                continue
            image, time_ns, pause_s = exposure
            due_s += pause_s
            if self.queued:
                self.complete(self.queued.pop(0), image, time_ns)
            else:
                self.lost += 1

    def apply(self, controls):
        self.values |= controls
        if self.lens:
            self.lens.apply({key.name: value for key, value in controls.items()})

    def complete(self, request, image, time_ns):
        self.apply(request.controls)
        reported = {"SensorTimestamp": time_ns, "ExposureTime": self.exposure_us()}
        if self.lens:
            self.lens.step()
            image = self.lens.project(image)
            reported |= {"AfState": self.lens.state, "LensPosition": self.lens.position}
        if self.lamp_hz:
            image = under_lamp(image, self.lamp_hz, reported["ExposureTime"] / 1e6, time_ns / 1e9)
        request.fill(image)
        request.metadata = self.values | {Id(name): value for name, value in reported.items()}
        CameraManager.ready.append(request)
        os.eventfd_write(CameraManager.event_fd, 1)

    def exposure_us(self):
        if self.values[Id("ExposureTimeMode")]:
            return self.values[Id("ExposureTime")]
        period_us = self.values[Id("AeFlickerMode")] and self.values[Id("AeFlickerPeriod")]
        return METERED_US // period_us * period_us if 0 < period_us <= METERED_US else METERED_US

    def stop(self):
        self.responsive.wait()
        self.halt.set()
        self.thread.join()
        self.queued.clear()


def _is_automatic(key, value):
    return key.name in ("ExposureTime", "AnalogueGain") and not value


class CameraManager:
    cameras, ready = [], []
    event_fd = os.eventfd(0, os.EFD_NONBLOCK)
    singleton = classmethod(lambda cls: cls())

    def get_ready_requests(self):
        with suppress(BlockingIOError):
            os.eventfd_read(self.event_fd)
        return [self.ready.pop(0) for _ in range(len(self.ready))]
