"""Borrowing the camera and the panel of a running service."""

import queue
import socket
import stat
from contextlib import ExitStack, closing
from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory

from hardware.borrowing import borrow_camera, borrow_panel
from hardware.errors import CameraError
from hardware.frames import CameraState, Frame, FrameSource
from hardware.gpio import open_panel
from hardware.panel import Panel, Pins
from hardware.patterns import first, steady
from hardware.service_socket import SOCKET_NAME, ServiceConnection
from hardware.sharing import SharedCamera
from hardware.sources import open_source
from pi.web import limits
from pi.web.routes import lending
from tests.support.scoreboard import served
from tests.support.waiting import wait_until


class CountingCamera(FrameSource):
    live = True
    idle = locked = None

    def frames(self):
        for index in range(1000):
            image = np.full((480, 640, 3), index % 256, np.uint8)
            yield Frame(index, index / 30, image, image[:8, :8, 0], camera=CameraState(gain=2.0))

    def set_idle(self, idle):
        self.idle = idle

    def lock(self, state):
        self.locked = state


@pytest.fixture
def service(tmp_path):
    data = tmp_path / ("a folder too deep for the address of a socket " * 3)
    data.mkdir()
    camera, factory = CountingCamera(), MockFactory()
    with open_panel(Pins(), factory) as panel:
        shared = SharedCamera(camera, panel)
        with served(data, lends={"camera": shared, "panel": panel}) as table:
            yield SimpleNamespace(
                data=data,
                camera=camera,
                pin=factory.pin,
                panel=panel,
                shared=shared,
                frames=shared.frames(),
                table=table,
            )
    factory.close()


def test_a_borrower_gets_the_very_frames_and_the_presses(service):
    next(service.frames)
    with open_source("picamera", data=service.data) as source:
        service.pin(5).drive_low()
        sent, got = next(service.frames), next(source.frames())
    assert (got.index, got.time_s, got.camera) == (0, sent.time_s, sent.camera)
    assert np.array_equal(got.image, sent.image)
    assert np.array_equal(got.grey, sent.grey)
    assert [(edge.button, edge.down) for edge in got.presses] == [("stop", True)]


def test_a_stalled_borrower_loses_old_frames_but_no_press_and_holds_no_one_up(service):
    with borrow_camera(service.data) as source:
        for frame in service.frames:
            if frame.index == 500:
                service.pin(6).drive_low()
        got = []
        for frame in source.frames():
            got.append(frame)
            if frame.time_s == 999 / 30:
                break
    assert len(got) < 20
    assert [edge.button for frame in got for edge in frame.presses] == ["continue"]


def test_calibrating_wakes_the_camera_pauses_the_game_and_can_lock(service):
    service.shared.set_idle(True)
    with borrow_camera(service.data, pause_game=True) as source:
        assert service.shared.paused
        assert service.camera.idle is False
        source.lock(CameraState(10_000, 2.0, (1.5, 1.25)))
        wait_until(lambda: service.camera.locked == CameraState(10_000, 2.0, (1.5, 1.25)))
    wait_until(lambda: service.camera.idle and not service.shared.paused)


def test_the_services_camera_fault_reaches_the_borrower(service):
    service.camera.fault = "No Pi camera is connected."
    with borrow_camera(service.data) as source, pytest.raises(CameraError, match="No Pi camera"):
        next(source.frames())


def test_a_service_that_stops_tells_its_borrowers_and_removes_its_socket(service):
    with borrow_camera(service.data) as source:
        service.table.board.close()
        with pytest.raises(CameraError, match="serve stopped"):
            next(source.frames())
    assert not (service.data / SOCKET_NAME).exists()


def test_only_the_owner_and_the_group_may_connect(service):
    assert stat.S_IMODE((service.data / SOCKET_NAME).stat().st_mode) == 0o660


def test_a_socket_left_by_a_pulled_plug_is_ignored_and_then_replaced(tmp_path_factory):
    data = tmp_path_factory.mktemp("d")
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(data / SOCKET_NAME))
    assert borrow_camera(data) is None
    with (
        Panel() as panel,
        served(data, lends={"camera": SharedCamera(CountingCamera(), panel), "panel": panel}),
        borrow_camera(data) as source,
    ):
        assert "shared by dicecam serve" in source.name
        assert borrow_panel(data) is None  # a stand-in is not worth lending


def test_a_folder_that_takes_no_socket_still_has_a_scoreboard(tmp_path, caplog):
    (tmp_path / SOCKET_NAME).mkdir()
    with served(tmp_path) as table:
        assert table.state()["player"] == "Ann"
    assert "can't share the camera" in caplog.text


def test_a_service_that_plays_a_film_leaves_the_camera_to_others(tmp_path):
    with served(tmp_path):
        assert borrow_camera(tmp_path) is None


def test_nothing_is_lent_over_the_network_even_to_a_paired_device(service):
    token = service.table.pair()
    statuses = [service.table.call(route.method, route.path, {}, token).status for route in lending.routes]
    assert statuses == [404] * 4


def test_borrowers_past_the_limit_are_told(service):
    with ExitStack() as stack:
        for _ in range(limits.BORROWERS):
            stack.enter_context(borrow_camera(service.data))
        with pytest.raises(CameraError, match="End one of them"):
            borrow_camera(service.data)


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/local/camera/lock", {"gain": "high"}, 400),
        ("/local/camera/lock", {"colour_gains": [1]}, 400),
        ("/local/panel", {"channel": "fan", "value": 1}, 400),
        ("/local/panel", {"channel": "leds", "value": 1}, 409),
    ],
)
def test_a_wrong_request_changes_nothing(service, path, body, status):
    with closing(ServiceConnection(service.data)) as connection:
        assert connection.call("PUT", path, body).status == status
    assert (service.camera.locked, service.panel.value("leds")) == (None, 0)


def test_a_borrowed_panel_is_kept_from_the_game_and_comes_back_as_the_game_has_it(service):
    def leds():
        return [int(service.pin(number).state) for number in Pins().leds]

    game_edges, borrowed_edges = [], queue.Queue()
    service.panel.listen(game_edges.append)
    service.panel.play("leds", steady(first(2)))
    with borrow_panel(service.data) as panel:
        assert borrow_panel(service.data) is None
        panel.listen(borrowed_edges.put)
        panel.play("leds", steady(0b10000))
        service.panel.play("leds", steady(first(3)))
        wait_until(lambda: leds() == [0, 0, 0, 0, 1])
        service.pin(5).drive_low()
        assert borrowed_edges.get(timeout=30).button == "stop"
    wait_until(lambda: leds() == [1, 1, 1, 0, 0])
    assert not game_edges
