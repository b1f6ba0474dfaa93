"""Which checks run, and in what order. OpenCV loads late, so that a broken one is a finding too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hardware.errors import HardwareError, NoGpioError
from hardware.gpio import open_panel
from hardware.panel import Panel
from hardware.sources import open_source
from pi.doctor import calibration, computer, data
from pi.doctor.check import Check, broken, fail, failure_from, named, ok, run, skip
from pi.doctor.speech import speech
from pi.doctor.wiring import Person, wiring_checks
from pi.settings import Settings
from scoring.message import msg

if TYPE_CHECKING:
    from hardware.frames import Image

CHECK_CAMERA = msg("Check the camera's cable, and `source` in the settings.")


def all_checks(folder: Path | None, source: str | None, person: Person | None) -> Iterator[Check]:
    """Check everything, as it happens. A running `serve` lends its camera and its pins."""
    settings = data.settings_or_defaults(folder)
    yield from _machine_checks(folder, settings, person)
    yield run("Service", computer.service)
    seen: list[Image] = []
    yield from _guarded("Camera", _camera_checks(folder, source or settings.source, settings, seen))
    yield run("Calibration", calibration.fit, folder, seen[-1] if seen else None)
    yield from _guarded("Speed", _speed_check())
    yield from _guarded("Pins", _pin_checks(folder, settings, person))


def checks_for_page(folder: Path | None, images: Sequence[Image], fault: str | None = None) -> list[Check]:
    """The checks that need no person and no device, for `serve` to run on pictures that it already has."""
    checks = list(_machine_checks(folder, data.settings_or_defaults(folder), None))
    if images:
        checks.append(named(msg("Camera"), ok(msg("It sends {size} pictures.", size=_size(images[-1])))))
        checks += _guarded(msg("Dice"), _picture_checks(folder, images[-1], gain=None))
    else:
        checks.append(named(msg("Camera"), fail(fault or msg("It sends no pictures."), CHECK_CAMERA)))
    checks.append(run(msg("Calibration"), calibration.fit, folder, images[-1] if images else None))
    return [*checks, *_guarded(msg("Speed"), _speed_check())]


def _machine_checks(folder: Path | None, settings: Settings, person: Person | None) -> Iterator[Check]:
    yield run(msg("System"), computer.system)
    yield run(msg("Libraries"), computer.libraries)
    yield run(msg("Groups"), computer.groups)
    yield run(msg("Power"), computer.power)
    yield run(msg("Disk"), data.disk, folder)
    yield run(msg("Settings"), data.settings, folder)
    yield run(msg("Games"), data.games, folder)
    yield run(msg("Speech"), speech, settings, person)


def _camera_checks(folder: Path | None, name: str, settings: Settings, seen: list[Image]) -> Iterator[Check]:
    from pi.doctor import camera

    # The dice that are put in for this check are no roll, so a running game is paused.
    with open_source(name, settings.camera, folder, pause_game=True) as source:
        sample = camera.take_sample(source)
    if sample is None:
        yield named("Camera", fail(f"{source.name} sends no pictures.", CHECK_CAMERA))
        return
    yield named("Camera", ok(f"{_size(sample.last.image)} pictures from {source.name}."))
    yield run("Frame rate", camera.frame_rate, sample, settings.camera.fps if source.live else None)
    yield run("Flicker", camera.flicker, sample, settings.mains_hz)
    last = sample.last
    seen.append(last.image)
    yield from _picture_checks(folder, last.image, last.camera.gain if last.camera else None)


def _picture_checks(folder: Path | None, image: Image, gain: float | None) -> Iterator[Check]:
    from pi.doctor import picture

    reading = calibration.read_as_in_a_game(folder, image)
    yield run(msg("Light"), picture.light, image, gain)
    yield run(msg("Glare"), picture.glare, image, reading)
    yield run(msg("Focus"), picture.focus, image, reading)
    yield run(msg("Dice"), picture.dice, reading)


def _speed_check() -> Iterator[Check]:
    from pi.doctor.speed import speed

    yield run(msg("Speed"), speed)


def _pin_checks(folder: Path | None, settings: Settings, person: Person | None) -> Iterator[Check]:
    try:
        panel = _borrowed_panel(folder) or open_panel(settings.pins)
    except NoGpioError as error:
        yield named("Pins", skip(str(error)))
        return
    with panel:
        yield named("Pins", ok("The pins of the buttons, LEDs and buzzer are claimed."))
        yield from wiring_checks(panel, settings.pins, person)


def _borrowed_panel(folder: Path | None) -> Panel | None:
    from hardware.borrowing import borrow_panel

    return borrow_panel(folder) if folder else None


def _guarded(name: str, checks: Iterator[Check]) -> Iterator[Check]:
    """Turn whatever ends a group of checks into one more finding."""
    try:
        yield from checks
    except HardwareError as error:
        yield named(name, failure_from(error, msg("Check its wires.")))
    except Exception as error:
        yield named(name, broken(error))


def _size(image: Image) -> str:
    return f"{image.shape[1]}x{image.shape[0]}"
