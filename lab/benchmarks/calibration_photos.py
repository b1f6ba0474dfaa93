"""For each source of 20 or more real photos, learns from a few of them and reads the rest.

python -m lab.benchmarks.calibration_photos [FOLDER [PHOTOS]]

FOLDER holds the photos and their labels.json; the default is ../shared/photos. The few photos stand for
calibration throws. Where their labels confirm the reading, their dice count as shown in a lesson; where not,
the labels are typed in as a correction. PHOTOS limits how many of the rest are read, for a quicker run.
"""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import cv2

from calibration.corrections import learn_correction
from calibration.errors import CalibrationError
from calibration.file import Calibration
from calibration.measuring import measure
from calibration.patches import cut_face
from calibration.photos import reader_for
from calibration.sampling import ThrowCollector, ThrowSample
from calibration.templates import Template, TemplateSet
from hardware.picture_file import open_photo
from lab.benchmarks.calibration_common import ReadingCounts
from vision.reader import Reader

LEARNED_FROM, LEAST_PHOTOS = 8, 20
Labelled = tuple[Path, list[int]]


def sources(folder: Path) -> dict[str, list[Labelled]]:
    photos = defaultdict(list)
    for label in json.loads((folder / "labels.json").read_text()):
        photos[label["file"].split("/")[0]].append((folder / label["file"], label["values"]))
    return {source: each for source, each in sorted(photos.items()) if len(each) >= LEAST_PHOTOS}


def learn(reader: Reader, photos: list[Labelled]) -> Calibration:
    collector, templates, shown = ThrowCollector(), TemplateSet(), []
    for path, values in photos:
        image = open_photo(path).image
        reading = reader.read(image)
        dice = reading.dice if len(reading.dice) == len(values) else reading.dice + reading.possible_dice
        collector.add(ThrowSample(image, dice, reading))
        if sorted(die.value for die in dice) == values:
            shown += [(die.value, cut_face(image, die)) for die in dice]
        else:
            templates = learn_correction(templates, image, dice, values, in_order=False)
    accepted = [Template(value, patch, index, shown=True) for index, (value, patch) in enumerate(shown)]
    templates = templates.with_shown(accepted) or templates
    try:
        return Calibration(measure(collector.samples), templates)
    except CalibrationError:
        return Calibration(None, templates)


def run(
    photos: list[Labelled], at_most: int | None = None, only: Collection[str] = ()
) -> tuple[ReadingCounts, ReadingCounts]:
    """The photos not learned from, before and after. `only` picks some by name, without the suffix."""
    reader, before, after = Reader(), ReadingCounts(), ReadingCounts()
    shuffled = random.Random(0).sample(photos, len(photos))
    learned = learn(reader, shuffled[:LEARNED_FROM])
    rest = [photo for photo in shuffled[LEARNED_FROM:] if not only or photo[0].stem in only]
    for path, values in rest[:at_most]:
        image = open_photo(path).image
        before.add(reader.read(image), values)
        after.add(reader_for(image, reader, learned).read(image), values)
    return before, after


def main() -> None:
    cv2.setNumThreads(1)
    print("| Source | Photos | Right | Right and sure | Silent misreads | Sure miscounts |")
    print("| --- |" + " --- |" * 5)
    for source, photos in sources(Path(sys.argv[1] if sys.argv[1:] else "../shared/photos")).items():
        before, after = run(photos, int(sys.argv[2]) if sys.argv[2:] else None)
        columns = ("right", "right_and_sure", "misread", "miscounted")
        changes = (f"{getattr(before, column)} → {getattr(after, column)}" for column in columns)
        print(f"| {source} | {before.pictures} | {' | '.join(changes)} |", flush=True)


if __name__ == "__main__":
    main()
