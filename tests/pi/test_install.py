"""What can be checked of the installer without changing this machine."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import pi
from pi.system.paths import SERVICE_DATA
from tests.support.fake_camera import fake_camera

FOLDER = Path(pi.__file__).with_name("install")
INSTALLER = FOLDER / "install.sh"
# What a dry run may call. With nothing else on its path, it can't change the machine even by mistake.
READ_ONLY_PROGRAMS = ("bash", "cat", "date", "dirname", "getent", "grep", "sed")

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@pytest.fixture
def dry_run(tmp_path):
    for name in READ_ONLY_PROGRAMS:
        (tmp_path / name).symlink_to(shutil.which(name))

    def run(*options):
        environment = {"PATH": str(tmp_path), "SUDO_USER": "ann", "HOSTNAME": "tray"}
        command = ["bash", INSTALLER, "--dry-run", *options]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_a_dry_run_lists_the_steps_in_a_safe_order(dry_run):
    result = dry_run()
    assert (result.returncode, result.stderr) == (0, "")
    steps = [
        "A real run would stop here",
        "python3-picamera2",
        "--groups dicecam,video,gpio,audio ann",
        "venv --system-site-packages",
        "numpy==",
        "pi.install.self_test gpiozero lgpio picamera2",
        "mv -T",
        "systemctl restart dicecam",
        "http://tray.local:",
        "nothing has changed",
    ]
    places = [result.stdout.index(step) for step in steps]
    assert places == sorted(places)


def test_only_purge_deletes_the_games(dry_run):
    def deletes_data(*options):
        return any(
            "rm " in line and str(SERVICE_DATA) in line for line in dry_run(*options).stdout.splitlines()
        )

    assert [deletes_data(), deletes_data("--uninstall"), deletes_data("--purge")] == [False, False, True]


def test_the_hotspot_is_added_only_when_asked_for_and_never_started_over_a_login(dry_run):
    assert "hotspot" not in dry_run().stdout
    steps = dry_run("--hotspot").stdout
    assert "--hotspot needs NetworkManager" in steps
    assert re.search(r"install -D -m 600 .*nmconnection\n +add_password_to", steps)
    assert re.findall(r"systemctl .*hotspot", steps) == ["systemctl --quiet enable dicecam-hotspot"]
    assert re.search(r"rm -f .*hotspot.service .*hotspot.nmconnection", dry_run("--uninstall").stdout)


@pytest.mark.parametrize(
    ("devices", "starts"),
    [
        ("wifi:connected ethernet:unavailable", False),
        ("wifi:disconnected ethernet:connected", False),
        ("wifi:disconnected ethernet:unavailable loopback:connected", True),
        ("wifi:connecting wifi-p2p:disconnected", True),
    ],
)
def test_the_hotspot_starts_only_with_no_network(tmp_path, devices, starts):
    stand_ins = {"sleep": "", "nmcli": f'[ "$1" = connection ] && echo "$@" || printf "%s\\n" {devices}'}
    for name, script in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "grep").symlink_to(shutil.which("grep"))
    command = re.search("ExecStart=(.*)", (FOLDER / "dicecam-hotspot.service").read_text())[1]
    result = subprocess.run(shlex.split(command), env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "connection up dicecam-hotspot\n" * starts)


def test_an_unknown_option_is_a_wrong_call(dry_run):
    result = dry_run("--uninstal")
    assert (result.returncode, result.stdout) == (2, "")
    assert "--help" in result.stderr


@needs("shellcheck")
def test_shellcheck_finds_nothing():
    assert os.access(INSTALLER, os.X_OK)
    result = subprocess.run(["shellcheck", INSTALLER], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


@needs("systemd-analyze")
def test_systemd_finds_nothing_wrong_with_the_unit(tmp_path):
    text = (FOLDER / "dicecam.service").read_text()
    assert f"serve --data {SERVICE_DATA}\n" in text
    unit = tmp_path / "dicecam.service"
    unit.write_text(text.replace("/opt/dicecam/current/bin/dicecam", sys.executable))  # it must exist
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0
    assert "dicecam" not in result.stderr


def test_a_whole_install_passes_its_self_test():
    from pi.install import self_test

    with fake_camera():
        assert self_test.main(["picamera2", *(["lgpio"] if find_spec("lgpio") else [])]) == 0


@pytest.mark.parametrize(
    ("module", "error"),
    [("picamera2", "ValueError('numpy.dtype size changed')"), ("lgpio", "ImportError('liblgpio.so.1')")],
)
def test_a_camera_or_gpio_library_that_does_not_load_fails_the_self_test(tmp_path, module, error):
    (tmp_path / f"{module}.py").write_text(f"raise {error}")
    path = os.pathsep.join([str(tmp_path), str(FOLDER.parents[1])])
    command = [sys.executable, "-m", "pi.install.self_test", module]
    result = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")
    assert f"{module} does not load" in result.stdout
