"""Checks of the computer: its system, libraries, groups, power and the service."""

import importlib
import os
import platform
import subprocess
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from hardware.board import board_model
from pi.doctor.check import REINSTALL, Finding, fail, ok, skip, warn
from scoring.message import joined, msg

RELEASES = ("bookworm", "trixie")
LIBRARIES = ("numpy", "cv2", "PIL", "aiohttp", "gpiozero")
GROUPS = ("video", "gpio", "audio")
UNIT = Path("/etc/systemd/system/dicecam.service")
# Bits of `vcgencmd get_throttled`.
LOW_VOLTAGE_NOW, LOW_VOLTAGE_SINCE_BOOT, SLOWED_SINCE_BOOT = 1 << 0, 1 << 16, 0b111 << 17
BETTER_SUPPLY = msg("Use the official Raspberry Pi power supply, with no extension lead on its USB side.")


def system() -> Finding:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    model = board_model()
    found = msg(
        "dicecam {version} on {computer}, {system}, Python {python}.",
        version=metadata.version("dicecam"),
        computer=model or platform.machine(),
        system=release.get("PRETTY_NAME", platform.platform()),
        python=platform.python_version(),
    )
    if model is None:
        return ok(joined([found, msg("This is not a Raspberry Pi.")]))
    if sys.maxsize < 2**32:
        return fail(
            joined([found, msg("It is a 32-bit system.")]),
            msg("Write Raspberry Pi OS Lite (64-bit) to the card."),
        )
    if release.get("VERSION_CODENAME") not in RELEASES:
        return warn(found, msg("If anything else fails, use Raspberry Pi OS Bookworm or Trixie."))
    return ok(found)


def libraries() -> Finding:
    versions = []
    for name in LIBRARIES:
        try:
            module = importlib.import_module(name)
        except (ImportError, ValueError) as error:  # A ValueError means that it was built for another numpy.
            return fail(msg("{library} does not load: {error}", library=name, error=str(error)), REINSTALL)
        versions.append(f"{name} {getattr(module, '__version__', None) or metadata.version(name)}")
    for name in ("picamera2", "lgpio"):  # Importing these would touch devices.
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    return ok(", ".join(versions) + ".")


def groups() -> Finding:
    if board_model() is None:
        return skip(msg("Groups matter only on a Raspberry Pi."))
    import grp  # Windows has no such module.

    mine = {os.getegid(), *os.getgroups()}
    missing = [each.gr_name for each in grp.getgrall() if each.gr_name in GROUPS and each.gr_gid not in mine]
    if missing and os.geteuid() != 0:
        return fail(
            msg("This user is not in {groups}.", groups=", ".join(missing)),
            add_user_to(missing),
        )
    return ok(msg("This user may use the camera, the pins and the sound."))


def add_user_to(groups: list[str]) -> str:
    return msg("Run: {command}, and log in again.", command=f"sudo usermod -aG {','.join(groups)} $USER")


def power() -> Finding:
    if board_model() is None:
        return skip(msg("Only a Raspberry Pi reports its supply voltage."))
    try:
        flags = int(_output_of("vcgencmd", "get_throttled").partition("=")[2], 16)
    except ValueError:
        return skip(msg("vcgencmd, which reports under-voltage, gave no answer."))
    if flags & LOW_VOLTAGE_NOW:
        return fail(msg("The supply voltage is too low."), BETTER_SUPPLY)
    if flags & LOW_VOLTAGE_SINCE_BOOT:
        return warn(msg("The supply voltage has dipped since the Pi was switched on."), BETTER_SUPPLY)
    if flags & SLOWED_SINCE_BOOT:
        return warn(msg("The Pi has slowed down to keep cool."), msg("Open its case, or fit a heat sink."))
    return ok(msg("No under-voltage or overheating since the Pi was switched on."))


def service() -> Finding:
    if not UNIT.exists():
        return skip("dicecam is not installed as a service.")
    state = _output_of("systemctl", "is-active", "dicecam")
    if state == "active":
        return ok("It is running.")
    if state in ("failed", "activating"):
        return fail("It fails to start.", "Mend the other failures. To see why: journalctl -u dicecam -n 20")
    return warn("It is not running.", "Run: sudo systemctl start dicecam")


def _output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=20).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""
