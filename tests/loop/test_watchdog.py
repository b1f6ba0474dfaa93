"""When systemd is told that all is well."""

import socket

import pytest

from pi.system.watchdog import CAMERA_HUNG_S, Watchdog


def test_the_pings_end_when_the_camera_driver_hangs(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "n")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(path)
        systemd.setblocking(False)
        watchdog = Watchdog({"NOTIFY_SOCKET": path, "WATCHDOG_USEC": "30000000"})
        watchdog.camera_answered(100.0)
        watchdog.loop_turned(110.0)
        assert systemd.recv(64) == b"WATCHDOG=1"
        watchdog.loop_turned(101.0 + CAMERA_HUNG_S)
        with pytest.raises(BlockingIOError):
            systemd.recv(64)
