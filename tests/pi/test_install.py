"""What can be checked of the installer without changing this machine."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import pi
from pi.admin.update import STEP_MARK
from pi.system.admin import UPDATE_STEPS
from pi.system.paths import SERVICE_DATA
from tests.support.fake_camera import fake_camera

FOLDER = Path(pi.__file__).with_name("install")
INSTALLER = FOLDER / "install.sh"
# What a dry run may call. With nothing else on its path, it can't change the machine even by mistake.
READ_ONLY_PROGRAMS = ("bash", "cat", "date", "dirname", "getent", "grep", "readlink", "sed")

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
        "systemctl restart dicecam-admin dicecam",
        "http://tray.local:",
        "nothing has changed",
    ]
    places = [result.stdout.index(step) for step in steps]
    assert places == sorted(places)


def test_only_purge_deletes_the_games(dry_run):
    def deletes_data(*options):
        return any(
            "rm " in line and str(SERVICE_DATA) in line.split()
            for line in dry_run(*options).stdout.splitlines()
        )

    assert [deletes_data(), deletes_data("--uninstall"), deletes_data("--purge")] == [False, False, True]


def test_the_hotspot_is_switched_on_only_when_asked_for_and_never_started_over_a_login(dry_run):
    assert "hotspot-on" not in dry_run().stdout
    steps = dry_run("--hotspot").stdout
    assert "--hotspot needs NetworkManager" in steps
    assert "touch /var/lib/dicecam-admin/hotspot-on" in steps
    assert "nmcli" not in steps
    assert re.search(r"rm -rf .*dicecam-admin .*hotspot.nmconnection", dry_run("--uninstall").stdout)


def test_an_update_tells_of_each_step_that_the_page_knows(dry_run):
    assert re.findall(f"{STEP_MARK}(.*)", dry_run("--update").stdout) == list(UPDATE_STEPS[1:])


def in_the_installer(script):
    """Run `script` with the installer's functions loaded."""
    command = ["bash", "-c", f'source "$1"; {script}', "test", INSTALLER]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("error", "status", "waits"), [("Could not get lock", 0, 2), ("No space left", 1, 0)]
)
def test_the_installer_waits_for_apts_lists_but_not_for_any_other_failure(tmp_path, error, status, waits):
    result = in_the_installer(f"""cd {tmp_path}; sleep() {{ :; }}
        apt-get() {{ echo >>tries; (($(wc -l <tries) > 2)) || {{ echo "E: {error}" >&2; return 100; }}; }}
        update_apt_lists""")
    assert (result.returncode, result.stdout.count("Waiting"), error in result.stderr) == (
        status,
        waits,
        bool(status),
    )


@pytest.mark.parametrize(
    "origin",
    [
        "https://example.org/ann/dicecam.git",
        "https://ann:token@example.org/ann/dicecam.git",
        "git@example.org:ann/dicecam.git",
        "ssh://git@example.org:2222/ann/dicecam.git",
    ],
)
def test_the_recorded_source_holds_no_password_and_needs_no_key(origin):
    assert in_the_installer(f"public_address <<<{origin}").stdout == "https://example.org/ann/dicecam.git\n"


@pytest.mark.parametrize("origin", ["http://example.org/a.git", "git://example.org/a.git", "/home/ann/a", ""])
def test_a_source_that_someone_else_could_answer_for_is_not_recorded(origin):
    result = in_the_installer(f"public_address <<<'{origin}'")
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ([], "make image BASE="),
        (["missing.img.xz", "out.img"], "Download"),
        (["base.img", "out.zip"], ".img.xz or .img"),
        (["base.img", "base.img"], "another name"),
    ],
)
def test_a_wrong_call_for_an_image_names_the_cure(tmp_path, arguments, cure):
    (tmp_path / "base.img").touch()
    result = subprocess.run(
        [FOLDER / "make_image.sh", *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, cure in result.stderr) == (2, True)


def test_the_manifest_describes_the_image_as_it_is_once_unpacked(tmp_path):
    (tmp_path / "card.img").write_bytes(b"abc")
    (tmp_path / "my card.img.xz").write_bytes(b"z")
    arguments = ["card.img", "my card.img.xz", "2026-05-01 3fb82c7", "cloudinit-rpi", ""]
    subprocess.run([sys.executable, "-I", FOLDER / "manifest.py", *arguments], cwd=tmp_path, check=True)
    manifest = json.loads((tmp_path / "my card.rpi-imager-manifest").read_text())
    (system,) = manifest["os_list"]
    assert (system["extract_size"], system["image_download_size"]) == (3, 1)
    assert system["extract_sha256"].startswith("ba7816bf8f01cfea")
    assert (system["url"], system["release_date"]) == (f"{tmp_path.as_uri()}/my%20card.img.xz", "2026-05-01")
    assert [board["tags"][0] for board in manifest["imager"]["devices"]] == system["devices"]


def test_an_unknown_option_is_a_wrong_call(dry_run):
    result = dry_run("--uninstal")
    assert (result.returncode, result.stdout) == (2, "")
    assert "--help" in result.stderr


@needs("shellcheck")
def test_shellcheck_finds_nothing():
    scripts = [*FOLDER.glob("*.sh"), *FOLDER.parents[1].glob("lab/rehearsal/**/*.sh")]
    assert all(os.access(script, os.X_OK) for script in scripts)
    result = subprocess.run(["shellcheck", *scripts], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


@needs("systemd-analyze")
def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    assert f"serve --data {SERVICE_DATA}\n" in (FOLDER / "dicecam.service").read_text()
    for unit in FOLDER.glob("*.service"):  # The programs that they start must exist.
        (tmp_path / unit.name).write_text(
            re.sub(r"(?m)^(Exec\w+=-?)/opt/\S+", r"\1/bin/true", unit.read_text())
        )
    result = subprocess.run(
        ["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True
    )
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
