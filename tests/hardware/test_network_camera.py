"""An old phone as the camera, played by servers on loopback."""

import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from hardware.errors import CameraError
from hardware.frames import CameraOptions
from hardware.network_camera import without_secrets
from hardware.sources import is_live, open_source
from tests.support.appliance import Appliance
from tests.support.streams import FPS, Phone
from tests.support.waiting import wait_until
from vision.simulator import SimTable, habits

PATIENT = CameraOptions(timeout_s=20)
both_kinds = pytest.mark.parametrize("scheme", ["http", "rtsp"])


def plain(level, size=(48, 64)):
    return np.full((*size, 3), level, np.uint8)


def first_with(frames, level):
    return next(frame for frame in frames if abs(frame.image.mean() - level) < 5)


@both_kinds
def test_a_late_reader_gets_the_newest_picture(scheme):
    with Phone(scheme, plain(50)) as phone, open_source(phone.address, PATIENT) as source:
        frames = source.frames()
        first = next(frames)
        time.sleep(1)  # thirty pictures that no one takes
        phone.picture = plain(200)
        later = first_with(frames, 200)
    assert source.live and is_live(phone.address.upper())
    assert first.image.shape == (48, 64, 3)
    assert later.index < 20 and later.time_s > first.time_s + 1


def test_a_stream_that_drops_its_size_keeps_the_first():
    with Phone("http", plain(50)) as phone, open_source(phone.address, PATIENT) as source:
        frames = source.frames()
        next(frames)
        phone.picture = plain(200, (24, 32))
        assert first_with(frames, 200).image.shape == (48, 64, 3)


def test_a_stream_that_starts_small_is_followed_as_it_grows():
    with Phone("http", plain(50, (120, 160))) as phone, open_source(phone.address, PATIENT) as source:
        frames = source.frames()
        next(frames)
        phone.picture = plain(200, (480, 640))
        assert first_with(frames, 200).image.shape == (480, 640, 3)


@both_kinds
@pytest.mark.parametrize("state", ["cut", "frozen"])
def test_a_stream_that_stops_is_a_fault_and_leaves_no_thread(scheme, state):
    with Phone(scheme, plain(50)) as phone:
        with open_source(phone.address, CameraOptions(timeout_s=1)) as source:
            frames = source.frames()
            next(frames)
            phone.state = state
            with pytest.raises(CameraError, match="stopped sending"):
                list(frames)
        wait_until(lambda: "network-camera" not in [thread.name for thread in threading.enumerate()])


@pytest.mark.parametrize(
    ("path", "cause"), [("", "Can't open"), ("private", "Unauthorized"), ("shot.jpg", "no live video")]
)
def test_a_wrong_address_is_explained_without_its_password(path, cause):
    with Phone("http", plain(50)) as phone, pytest.raises(CameraError, match=cause) as caught:
        open_source(f"http://ann:secret@{phone.host}/{path}", PATIENT)
    assert phone.host in str(caught.value) and "secret" not in str(caught.value)


@pytest.mark.parametrize("rest", ["a:se@cr/et@phone:80/x", "phone:80?pwd=secret", "phone:80/password=secret"])
def test_a_stream_is_named_by_its_host_alone(rest):
    assert without_secrets(f"rtsp://{rest}") == "rtsp://phone:80"


def test_a_film_on_a_web_server_is_not_played_over_and_over(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (64, 48))
    for level in range(10):
        writer.write(plain(level))
    writer.release()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        with pytest.raises(CameraError, match="download it first"):
            open_source(f"http://127.0.0.1:{server.server_port}/a.avi", PATIENT)
        server.shutdown()


@both_kinds
def test_a_game_goes_on_over_a_stream_that_is_cut_and_comes_back(scheme, tmp_path, monkeypatch):
    table, appliance = SimTable(seed=3), Appliance(tmp_path, monkeypatch)

    def film(values):
        table.wait(0.3)
        habits.pick_up(table)
        table.wait(0.3)
        habits.throw(table, values)
        table.wait(0.3)
        return [image for image, _ in table.frames()]

    def show(pictures, rolls):
        for picture in pictures:
            phone.picture = picture
            time.sleep(1 / FPS)
        appliance.wait_for(lambda: len(appliance.of("roll")) == rolls)

    def evening():
        time.sleep(1)
        show(first, 1)
        phone.state = "cut"
        appliance.wait_for(lambda: appliance.of("fault"))
        phone.state = "on"
        appliance.wait_for(lambda: appliance.of("fault")[-1]["reason"] is None)
        time.sleep(1)  # the scored dice still lie there, and must not count again
        show(second, 2)

    first, second = film([3, 5, 4, 2, 1]), film([3, 4, 6])
    with Phone(scheme, first[0]) as phone:
        assert appliance.run("play", "drop-dead", "--source", phone.address, meanwhile=evening) == 0
    assert [sorted(roll["values"]) for roll in appliance.of("roll")] == [[1, 2, 3, 4, 5], [3, 4, 6]]
    assert not appliance.of("question")
    assert appliance.lines[-1]["turn_total"] == 21
