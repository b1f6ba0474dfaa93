"""Draws images/reliability.svg and prints its figures: `python -m lab.drawings.reliability FOLDER...`.

Each folder holds photos and a labels.json, a list of {"file": ..., "values": [...]}. Labels give no places,
so where a value is reported too often, the least confident of those dice count as the wrong ones.
"""

import json
import math
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from hardware.picture_file import open_photo
from vision.reader import Reader

EDGES = (0, 0.5, 0.9, 0.99, 0.999, 1.01)
LEFT, BOTTOM, SIDE, REACH = 70, 400, 370, 8.5  # pixels, and the log odds at the far end of each axis


def outcomes(folders: list[Path]) -> Iterator[tuple[float, bool]]:
    reader = Reader()
    for folder in folders:
        for label in json.loads((folder / "labels.json").read_text()):
            left = Counter(label["values"])
            reading = reader.read(open_photo(folder / label["file"]).image)
            for die in sorted(reading.dice + reading.possible_dice, key=lambda die: -die.confidence):
                left[die.value] -= 1
                yield die.confidence, left[die.value] >= 0


def along(probability: float) -> float:
    """Pixels along an axis, which is even in log odds."""
    odds = math.log(max(probability, 1e-9) / max(1 - probability, 1e-9))
    return (min(max(odds, -3), REACH) + 3) / (REACH + 3) * SIDE


def wilson_interval(right: int, count: int, z: float = 1.96) -> tuple[float, float]:
    middle = (right + z * z / 2) / (count + z * z)
    half = z * math.sqrt(right * (count - right) / count + z * z / 4) / (count + z * z)
    return middle - half, middle + half


def plot(bins: list[tuple[float, int, int]]) -> Iterator[str]:
    yield '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 540 450" style="font:13px sans-serif">'
    yield '<rect width="540" height="450" fill="white"/>'
    for tick in (0.1, 0.5, 0.9, 0.99, 0.999):
        x, y = LEFT + along(tick), BOTTOM - along(tick)
        yield f'<path d="M{x:.0f} {BOTTOM}v-{SIDE}M{LEFT} {y:.0f}h{SIDE}" stroke="#ddd"/>'
        yield f'<text x="{x:.0f}" y="{BOTTOM + 18}" text-anchor="middle">{tick}</text>'
        yield f'<text x="{LEFT - 6}" y="{y + 4:.0f}" text-anchor="end">{tick}</text>'
    yield f'<path d="M{LEFT} {BOTTOM}l{SIDE} -{SIDE}" stroke="#888" stroke-dasharray="5"/>'
    for confidence, right, count in bins:
        x, (low, high) = LEFT + along(confidence), (BOTTOM - along(p) for p in wilson_interval(right, count))
        yield f'<path d="M{x:.0f} {low:.0f}V{high:.0f}" stroke="#176b3a" stroke-width="2"/>'
        yield f'<circle cx="{x:.0f}" cy="{BOTTOM - along(right / count):.0f}" r="5" fill="#176b3a"/>'
        yield f'<text x="{x + 7:.0f}" y="{low:.0f}">{right} of {count}</text>'
    yield f'<text x="{LEFT + SIDE / 2}" y="440" text-anchor="middle">Mean confidence</text>'
    yield '<text transform="translate(18 215) rotate(-90)" text-anchor="middle">Right, ± 95% interval</text>'
    yield "</svg>"


def main(folders: list[Path]) -> None:
    dice, bins = list(outcomes(folders)), []
    for low, high in pairwise(EDGES):
        if inside := [(confidence, right) for confidence, right in dice if low <= confidence < high]:
            confidences, rights = zip(*inside, strict=True)
            bins.append((sum(confidences) / len(inside), sum(rights), len(inside)))
            print(f"From {low}: {sum(rights)} of {len(inside)} right")
    (Path(__file__).parents[2] / "docs/images/reliability.svg").write_text("\n".join(plot(bins)) + "\n")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
