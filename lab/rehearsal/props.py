"""What is added to a finished card so that it can be played with in qemu: a camera, routers and a source."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from vision.simulator import Rig, SimTable, habits

PROJECT = Path(__file__).parents[2]
GUEST = Path(__file__).with_name("guest")
ROOT_OFFSET = 520 << 20  # stand_in.sh starts the root partition here.
SOURCE = "/srv/dicecam.git"
HOME_WIFI = ("Home", "a long way round")
THROWS = ([3, 4, 6, 1, 1], [6, 6, 4, 3, 1])
LIBRARIES = "usr/local/lib/python3.13/dist-packages"

_UNIT = "[Unit]\n{}\n[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart={}\n"
UNITS = {
    "rehearsal-radios": _UNIT.format("Before=NetworkManager.service", "/srv/radios.sh separate"),
    "rehearsal-router": _UNIT.format(
        "After=rehearsal-radios.service", '/srv/radios.sh router 1 "{}" "{}"'.format(*HOME_WIFI)
    ),
    # This card carries only qemu's forwarded port. It has no route, and NetworkManager leaves it alone.
    "rehearsal-port": _UNIT.format(
        "", "sh -c 'modprobe virtio_net; ip address add 10.0.2.15/24 dev eth0; ip link set eth0 up'"
    ),
}
FILES = {
    "etc/NetworkManager/conf.d/rehearsal.conf": "[keyfile]\nunmanaged-devices=interface-name:eth0\n",
    "etc/apt/sources.list": "",
    "etc/pip.conf": "[global]\nno-index = true\nfind-links = /srv/wheels\n",
    "etc/tmpfiles.d/rehearsal.conf": "d /run/rehearsal\n",
    "etc/systemd/system-generators/systemd-ssh-generator": "",
    # What is said is noted in the journal, and then really said.
    "usr/local/bin/espeak-ng": '#!/bin/sh\nread -r words\nlogger -t spoken -- "$words"\n'
    'exec /usr/bin/espeak-ng "$@" <<EOF\n$words\nEOF\n',
}
# These are Debian's chores. They have nothing to do with dicecam, and are dear to emulate.
MASKED = """
    apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service
    fstrim.timer getty.target ldconfig.service systemd-journal-catalog-update.service
    systemd-hwdb-update.service systemd-sysusers.service modprobe@.service dev-hugepages.mount
    sys-kernel-debug.mount sys-kernel-tracing.mount systemd-networkd.service systemd-networkd.socket
    systemd-networkd-wait-online.service NetworkManager-wait-online.service
    NetworkManager-dispatcher.service systemd-hostnamed.service
    systemd-hostnamed.socket
"""


def add_props(disk: Path, cache: Path) -> None:
    """The mount is made in a namespace of its own, so nothing is left mounted if this is cut short."""
    with TemporaryDirectory(dir=cache) as work:
        tree, root = Path(work, "tree"), Path(work, "root")
        shutil.copytree(_lasting_props(cache), tree)
        _add_camera(tree)
        _add_settings(tree)
        _add_source(tree / SOURCE[1:])
        root.mkdir()
        script = f"""mount -o loop,offset={ROOT_OFFSET} "$1" "$2"
            cp -R "$3"/. "$2"
            chroot "$2" /usr/bin/python3 -m compileall -q /{LIBRARIES}"""
        subprocess.run(["unshare", "--mount", "sh", "-ec", script, "-", disk, root, tree], check=True)


def fresh_copy(folder: Path, name: str) -> Path:
    """A card that has never been booted."""
    subprocess.run(["cp", "--sparse=always", folder / "card.img", folder / name], check=True)
    return folder / name


def _lasting_props(cache: Path) -> Path:
    """The downloads and the films are made once."""
    done, tree = cache / "props", cache / "props.partial"
    if not done.exists():
        shutil.rmtree(tree, ignore_errors=True)
        _pip("install", "--no-deps", "--target", tree / LIBRARIES, "picamera2==0.3.38", "piexif", "videodev2")
        _pip("download", "--dest", tree / "srv/wheels", "hatchling")
        with (tree / LIBRARIES / "picamera2/__init__.py").open("a") as file:
            file.write(
                "\n__import__('sys').modules['picamera2.picamera2'].DmaAllocator = libcamera.Allocator\n"
            )
        _film_throws(tree / "srv/films")
        tree.rename(done)
    return done


def _pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True, capture_output=True)


def _film_throws(folder: Path) -> None:
    """Each throw starts from the empty tray, and is followed by a film in which a hand clears it."""

    def save(name: str, frames: Iterable[tuple[object, float]]) -> None:
        np.save(folder / name, np.array([image for image, _ in frames]))

    folder.mkdir(parents=True)
    table = SimTable(Rig(fps=15), seed=3)
    table.wait(0.1)
    save("empty", table.frames())
    for number, values in enumerate(THROWS):
        habits.throw(table, values)
        table.wait(1.0)
        save(f"throw-{number}", table.frames())
        habits.pick_up(table)
        table.wait(0.6)
        save(f"clear-{number}", table.frames())


def _add_camera(tree: Path) -> None:
    support = tree / LIBRARIES / "tests/support"
    support.mkdir(parents=True)
    for name in ("fake_libcamera.py", "fake_optics.py"):
        shutil.copy(PROJECT / "tests/support" / name, support)
    shutil.copy(GUEST / "libcamera.py", tree / LIBRARIES)


def _add_settings(tree: Path) -> None:
    shutil.copy(GUEST / "radios.sh", tree / "srv")
    units = tree / "etc/systemd/system"
    (units / "multi-user.target.wants").mkdir(parents=True)
    for name, text in UNITS.items():
        (units / f"{name}.service").write_text(text)
        (units / f"multi-user.target.wants/{name}.service").symlink_to(f"../{name}.service")
    for name in MASKED.split():
        (units / name).symlink_to("/dev/null")
    for name, text in FILES.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
        (tree / name).chmod(0o755 if "/bin/" in name else 0o644)


def _add_source(clone: Path) -> None:
    """The card's updates come from this clone. The scenes commit good and broken versions to it."""
    subprocess.run(["git", "clone", "--quiet", "--depth", "1", PROJECT.as_uri(), clone], check=True)
