"""Fits the reader's three logistic models to held-out scenes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from lab.training import labels
from lab.training.logistic import fit_model
from lab.training.shards import read_shard
from vision.reader import Reader
from vision.reader.account import account_for
from vision.reader.candidate import Candidate
from vision.reader.faces import Kind
from vision.reader.fusion import Evidence, Weights
from vision.reader.pyramid import Pyramid
from vision.reading import Array

Scene = tuple[list[Candidate], Array]  # what the reader saw, and the labels
# The candidates are gathered with these: the networks' own opinions, given about equal weight.
UNFITTED: Mapping[str, Weights] = {
    "is_die": {
        "constant": -5,
        "face_reader": 1,
        "finder": 9,
        "clear_value": 0,
        "several_pips": 0,
        "marked": 0,
        "contrast": 0,
    },
    "is_right": {"constant": 0, "clear_value": 0, "shows_pips": 0, "both": 1, "pip_check": 0},
}


def scenes_in(shard: Path, weights: Path) -> list[Scene]:
    """The reader is told the dice's size in half of the scenes, as in a game."""
    cv2.setNumThreads(1)
    reader, scenes = Reader(weights), []
    for index, (picture, dice) in enumerate(zip(*read_shard(shard), strict=True)):
        pyramid, size = Pyramid(picture), float(dice[0, labels.SIZE]) if index % 2 else None
        scenes.append((reader.examine(pyramid, reader.find(pyramid, size)), dice))
    return scenes


def _meant(found: Candidate, dice: Array) -> Array | None:
    """The label of the die whose top this is, if any."""
    place, sizes = found.proposal, dice[:, labels.SIZE]
    gaps = np.hypot(*(dice[:, labels.CENTRE] - (place.x, place.y)).T)
    meant = (gaps < 0.42 * sizes) & (sizes > place.size / 1.75) & (sizes < place.size / 0.55)
    return np.asarray(dice[np.where(meant, gaps, np.inf).argmin()]) if meant.any() else None


def _fit_is_die(examples: Iterable[tuple[Evidence, Array | None]]) -> Weights:
    """A die that no person could read is no example either way."""
    return fit_model(
        [(seen, die is not None) for seen, die in examples if die is None or die[labels.LEGIBLE]]
    )


def fit_fusion(scenes: list[Scene]) -> dict[str, Weights]:
    """The third model judges a candidate beside the plain dice, so it needs the first two."""
    models = dict(UNFITTED)
    found = [
        (member.candidate, _meant(member.candidate, dice))
        for candidates, dice in scenes
        for member in account_for(candidates).members
    ]
    models["is_die"] = _fit_is_die((one.die_evidence, die) for one, die in found)
    models["is_right"] = fit_model(
        [
            (one.value_evidence, die[labels.KIND] == Kind.PIPS and die[labels.VALUE] == one.value)
            for one, die in found
            if die is not None and die[labels.LEGIBLE]
        ]
    )
    models["in_company"] = _fit_is_die(
        (member.evidence, _meant(member.candidate, dice))
        for candidates, dice in scenes
        for member in account_for([replace(one, models=models) for one in candidates]).members
        if member.peers
    )
    return models
