"""`dicecam read`: the dice in photos."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
import cv2
from rich.progress import Progress

from calibration.photos import PhotoReader
from hardware.errors import SourceError
from hardware.picture_file import open_photo
from pi.cli.common import data_option, json_option
from pi.language.calibration import worded
from pi.outputs.printing import console, note, print_json
from vision import overlay
from vision.reader import Reader
from vision.reading import DiceReader, Image, Reading

LONG_BATCH = 5

EXAMPLES = """\b
Examples:
  dicecam read photo.jpg
  dicecam read photos/*.jpg --overlay seen
  dicecam read photo.jpg --json
"""


@click.command("read", epilog=EXAMPLES)
@click.argument("images", nargs=-1, required=True, metavar="IMAGE...")
@click.option(
    "--overlay",
    "overlays",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Draw each die, its pips and its confidence into this folder.",
)
@data_option
@json_option
@click.pass_context
def command(
    ctx: click.Context, images: tuple[str, ...], overlays: Path | None, data: Path | None, as_json: bool
) -> None:
    """Read the dice in photos: JPEG, HEIC, PNG, WebP, AVIF, TIFF, BMP, GIF, PGM or PPM."""
    reader: DiceReader = PhotoReader(data, Reader()) if data else Reader()
    folder = _Overlays(overlays, images) if overlays else None
    failed = False
    for name in _with_progress(images):
        try:
            photo = open_photo(Path(name))
        except SourceError as error:
            failed = True
            if as_json:
                print_json({"file": name, "error": str(error)})
            else:
                note(str(error))
            continue
        reading = reader.read(photo.image)
        if as_json:
            print_json(_as_json(name, reading.scaled(photo.scale)))
        else:
            print(_in_words(name, reading), flush=True)
        if folder:
            folder.save(name, overlay.draw(photo.image, reading))
    for notice in reader.notices if isinstance(reader, PhotoReader) else ():
        note(worded(notice))
    ctx.exit(int(failed))


def _with_progress(names: tuple[str, ...]) -> Iterator[str]:
    errors = console(stderr=True)
    hidden = len(names) < LONG_BATCH or not errors.is_terminal
    # Results that go to the terminal are printed above the bar; piped ones must stay on standard output.
    with Progress(console=errors, transient=True, disable=hidden, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(names, description="Reading")


def _as_json(name: str, reading: Reading) -> dict[str, Any]:
    dice = [
        {
            "value": d.value,
            "x": round(d.x),
            "y": round(d.y),
            "size": round(d.size),
            "confidence": round(d.confidence, 3),
        }
        for d in reading.dice
    ]
    return {"file": name, "dice": dice, "sure": reading.sure, "reason": reading.reason}


def _in_words(name: str, reading: Reading) -> str:
    values = " ".join(f"{die.value}{'?' if die.doubt else ''}" for die in reading.dice) or "no dice"
    return f"{name}: {values}" + ("" if reading.sure else f"  (not sure) {reading.reason}")


class _Overlays:
    """Names each overlay after its photo, without overwriting a photo or another overlay."""

    def __init__(self, folder: Path, photos: Iterable[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder.resolve()
        self._taken = {Path(photo).resolve() for photo in photos}

    def save(self, photo: str, picture: Image) -> None:
        stem, copy = Path(photo).stem, 1
        path = self._folder / f"{stem}.png"
        while path in self._taken:
            copy += 1
            path = self._folder / f"{stem}-{copy}.png"
        self._taken.add(path)
        path.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
