"""Fits the two logistic models of teaching: that two faces are the same, and that what matches is a die."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import dist
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np

from calibration.faces import Face, FaceBank
from calibration.fitted import PATH, fitted
from calibration.reader import CalibratedReader
from calibration.taught import ON_SIDE, SIZE_RATIO, STANDING_DOUBTS, best_view, die_evidence
from calibration.templates import FACES, VOTES_NEEDED, Template, TemplateSet
from lab.simulator.logos import laid, random_logo_style
from lab.training import ink_samples
from lab.training.assets import Assets
from lab.training.logistic import fit_model, save_models
from lab.training.rng import Rng
from vision.reader import Reader
from vision.reader.fusion import Evidence
from vision.reading import Array, Die, Image
from vision.simulator import SimTable, random_rig, random_style

PAINTED_SETS, NUMERAL_RIGS, CLUTTERED_RIGS, PICTURES = 200, 4, 50, 4
Example = tuple[Evidence, bool]


def fit_same_face(assets: Path) -> None:
    """Write this model into the package, for the ink network that is there."""
    rng = Rng("teaching", Assets(assets))
    painted = [example for _ in range(PAINTED_SETS) for example in painted_face_examples(rng)]
    numerals = [example for seed in range(NUMERAL_RIGS) for example in numeral_examples(3100 + seed)]
    _install("same_face", painted + numerals)


def fit_is_die() -> None:
    """Write this model into the package, for the reader and the first model that are there."""
    reader = Reader()
    _install("is_die", [each for seed in range(CLUTTERED_RIGS) for each in die_examples(reader, 3000 + seed)])


def painted_face_examples(rng: Rng) -> Iterator[Example]:
    """Painted dice of one set against a lesson of one of its faces, and whether they show that face."""
    style, floor = ink_samples.legible_style(rng), ink_samples.floor_of(rng)
    faces = ink_samples.dice_faces(rng, style)

    def seen(top: int) -> Face:
        return Face(ink_samples.sample(rng, style, faces, top, floor)[0])

    taught = rng.choice((0, rng.randrange(6)))  # The first face is never pips.
    lesson = [seen(taught) for _ in range(rng.randint(3, 6))]
    return _compared(lesson, ((seen(top), top == taught) for top in (*range(6), *[taught] * 4)))


def numeral_examples(seed: int) -> Iterator[Example]:
    """The same for numerals on one simulated rig. In its sharp pictures a 5 and a 6 differ only in a spot."""
    table = SimTable(random_rig(seed, decoys=0), replace(random_style(seed), marks="numerals"), seed)
    pictures = (laid(table, [*FACES] * 2) for _ in range(3))
    seen = [(Face.of(image, die), die.value) for image, dice in pictures for die in dice]
    for taught in FACES:
        lesson = [face for face, value in seen if value == taught][:3]
        yield from _compared(lesson, ((face, value == taught) for face, value in seen if face not in lesson))


def _compared(lesson: list[Face], others: Iterable[tuple[Face, bool]]) -> Iterator[Example]:
    bank = FaceBank(lesson)
    for face, is_same in others:
        votes = [vote.evidence for vote in bank.nearest(face)[:VOTES_NEEDED]]
        if len(votes) == VOTES_NEEDED:
            yield {name: fmean(vote[name] for vote in votes) for name in votes[0]}, is_same


def die_examples(reader: Reader, seed: int) -> Iterator[Example]:
    """All that matches a taught face on one simulated rig with clutter, and whether it is a die."""
    thin = random_logo_style(seed)
    solid, numerals = replace(thin, line_art=0), replace(thin, marks="numerals")
    style = (thin, solid, thin, numerals, random_style(seed))[seed % 5]
    table = SimTable(random_rig(seed), style, seed)
    shown = [(image, die) for image, dice in (laid(table, [*FACES] * 2) for _ in range(2)) for die in dice]
    templates = TemplateSet(
        tuple(Template(die.value, Face.of(image, die).patch, n) for n, (image, die) in enumerate(shown))
    )
    for _ in range(PICTURES):
        image, truth = laid(table, [style.logo_face or 1] * 3 + table.rng.integers(1, 7, 3).tolist())
        image, size = _relit(table, _with_clutter(table, image, 6)), table.stage.lens.die_px
        reading, proposals = CalibratedReader(reader).survey(image, size)
        found = reading.dice + reading.possible_dice
        apart = (each for each in proposals if all(_gap(each, die) > ON_SIDE * die.size for die in found))
        for die in (*found, *(each for each in apart if 1 / SIZE_RATIO < each.size / size < SIZE_RATIO)):
            face = best_view(templates, image, die)
            if die.doubt not in (None, *STANDING_DOUBTS) and (match := templates.classify(face)):
                yield die_evidence(die, face, match), any(_gap(die, real) < real.size / 2 for real in truth)


def _gap(die: Die, other: Die) -> float:
    return dist((die.x, die.y), (other.x, other.y))


def _with_clutter(table: SimTable, image: Image, count: int) -> Image:
    """With things that resemble a face: specks, buttons and printed numerals, some in the dice's colours."""
    rng, px, places = table.rng, table.stage.lens.die_px, list[Array]()
    drawn = image.copy()
    for _ in range(count):
        places.append(table.free_place(places))
        x, y = np.rint(table.stage.lens.project([*places[-1], 0])).astype(int).tolist()
        like_dice = rng.random() < 0.5
        body, ink = (table.style.body, table.style.ink) if like_dice else rng.uniform(0, 255, (2, 3)).tolist()
        kind = rng.choice(["speck", "button", "numeral"], p=[0.45, 0.4, 0.15])
        if kind == "button":
            cv2.circle(drawn, (x, y), round(px * rng.uniform(0.3, 0.9)), body, -1, cv2.LINE_AA)
        if kind == "numeral":
            corner = round(x - px / 4), round(y + px / 4)
            cv2.putText(drawn, str(rng.integers(1, 7)), corner, 0, px / 40, ink, round(px / 13), cv2.LINE_AA)
        else:
            cv2.circle(drawn, (x, y), round(px * rng.uniform(0.06, 0.16)), ink, -1, cv2.LINE_AA)
    added = cv2.GaussianBlur(drawn.astype(np.float32) - image, (0, 0), 0.7)
    return np.asarray(image + added * rng.uniform(0.4, 1))


def _relit(table: SimTable, image: Image) -> Image:
    """Dimmer, hazier and less sharp than in the lesson, as a real tray is in places."""
    rng = table.rng
    light = cv2.resize(rng.uniform(0.45, 1.15, (3, 4)).astype(np.float32), image.shape[1::-1])
    lit = np.clip(image * light[..., None] + rng.uniform(0, 30), 0, 255).astype(np.uint8)
    return np.asarray(cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.1, 1.0)))


def _install(name: str, examples: list[Example]) -> None:
    save_models(fitted() | {name: fit_model(examples)}, PATH)
    fitted.cache_clear()


if __name__ == "__main__":
    fit_is_die()  # Only this model depends on the reader, and it needs neither PyTorch nor the assets.
