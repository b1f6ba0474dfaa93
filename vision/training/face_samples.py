"""Cuts batches for the face reader out of the scenes."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from vision.reader import faces
from vision.reader.faces import CROP_PX, PIP_MAP_PX, Kind
from vision.reader.finder import Finder
from vision.reader.pyramid import Pyramid
from vision.reading import Array, Image
from vision.training import nuisances
from vision.training.dataset import Scenes
from vision.training.finder_samples import recolour
from vision.training.floors import SIDE
from vision.training.rng import Rng

DICE, DECOYS, NEAR_MISSES = 64, 23, 9  # in one batch
NUISANCES_FROM = 0.4  # of the way through training, once plain faces are learnt
CELLS = (np.arange(PIP_MAP_PX, dtype=np.float32) + 0.5) * CROP_PX / PIP_MAP_PX - CROP_PX / 2
NO_POSE, NO_PIPS = np.zeros(5, np.float32), np.zeros(PIP_MAP_PX**2, np.float32)
Place = tuple[int, float, float, float]  # scene, x, y, size


def _is_empty(scenes: Scenes, place: Place) -> bool:
    """Whether no die's top face is near enough in place and size to be meant."""
    scene, x, y, size = place
    dice = scenes.dice_in(scene)
    near = np.hypot(*(dice["centre"] - (x, y)).T) < 0.42 * dice["size"]
    ratio = size / dice["size"]
    return not (near & (ratio > 0.5) & (ratio < 2.6)).any()


def false_alarms(scenes: Scenes, scout: Finder) -> Iterator[Place]:
    """What a briefly trained finder mistakes for dice: the decoys that the face reader most needs to see."""
    for scene, picture in enumerate(scenes.pictures):
        zooms = (0.625,) if len(scenes.dice_in(scene)) > 4 else (0.4, 0.625, 1)
        for proposal in (proposal for zoom in zooms for proposal in scout.find(Pyramid(picture), zoom)):
            place = scene, proposal.x, proposal.y, proposal.size
            if _is_empty(scenes, place):
                yield place


class FaceSamples:
    """Dice, decoys and near misses. Dice and decoys are drawn more often the higher their last loss."""

    def __init__(self, scenes: Scenes, decoys: Array) -> None:
        self._scenes, self._decoys = scenes, decoys
        self._dice = scenes.dice[scenes.dice["legible"] & (scenes.dice["size"] < 64)]
        self.priorities = np.full(len(self._dice) + len(decoys), 0.3, np.float32)
        self._drawn = np.zeros(0, int)

    def batch(self, rng: Rng, progress: float) -> list[dict[str, Array]]:
        dice = rng.by_weight(self.priorities, range(len(self._dice)), DICE, floor=0.12)
        decoys = rng.by_weight(
            self.priorities, range(len(self._dice), len(self.priorities)), DECOYS, floor=0.02
        )
        self._drawn = np.concatenate([dice, decoys])
        places = [self._decoy(rng, index - len(self._dice)) for index in decoys]
        places += [self._empty_place(rng) for _ in range(NEAR_MISSES)]
        harder = progress > NUISANCES_FROM
        samples = [self._die(rng, die, harder) for die in self._dice[dice]]
        return samples + [self._nothing(rng, place, harder) for place in places]

    def learn(self, errors: Array) -> None:
        self.priorities[self._drawn] += 0.6 * (
            np.minimum(errors[: len(self._drawn)], 1) - self.priorities[self._drawn]
        )

    def _crop(self, rng: Rng, place: Place, turn: float) -> tuple[Image, Array]:
        scene, x, y, size = place
        axes = faces.crop_axes(size, turn, mirror=rng.odds(0.5)) * (
            rng.gauss(1, 0.03),
            rng.gauss(1, 0.03),
        )
        crop = faces.cut(self._scenes.pictures[scene], np.array([x, y]), axes)
        return recolour(rng, crop), axes

    def _die(self, rng: Rng, die: Array, harder: bool) -> dict[str, Array]:
        true_size, slant = float(die["size"]), die["slant"]
        size = true_size * math.exp(rng.gauss(0, 0.22 if rng.odds(0.15) else 0.09))
        centre = die["centre"] + np.array([rng.gauss(0, 0.065), rng.gauss(0, 0.065)]) * true_size
        # A steep view has to stay upright.
        turn = rng.gauss(0, 0.25) if math.hypot(*slant) > 0.62 and slant[1] < 0 else rng.angle()
        picture, axes = self._crop(rng, (int(die["scene"]), centre[0], centre[1], size), turn)

        to_crop = cv2.invert(axes)[1].T
        offset = (die["centre"] - centre) @ to_crop * faces.CROP_EDGES / CROP_PX
        seen_slant = slant @ to_crop * size * faces.CROP_EDGES / CROP_PX
        pips = ((die["pips"][: die["value"]] - centre) @ to_crop).astype(np.float32)
        across, down = (np.exp(-((CELLS - pips[:, axis, None]) ** 2) / 4.5) for axis in (0, 1))
        return {
            "picture": faces.standardise(nuisances.on_die(rng, picture, pips) if harder else picture),
            "kind": np.array(die["kind"], np.int64),
            "value": np.array(die["value"], np.int64),
            "pose": np.array([*offset, math.log(true_size / size), *seen_slant], np.float32)
            * faces.POSE_GAIN,
            "pips": np.minimum(1.15 * down.T @ across, 1).ravel(),
        }

    def _near_miss(self, rng: Rng) -> Place:
        """A side face, the gap between two dice, one pip of a large die, or a whole cluster."""
        die = self._scenes.dice[rng.randrange(len(self._scenes.dice))]
        size, kind = float(die["size"]), rng.random()
        if kind < 0.25:
            x, y = die["pips"][rng.randrange(max(die["value"], 1))]
            return die["scene"], x, y, size * rng.uniform(0.25, 0.5)
        heading = math.atan2(*-die["slant"][::-1]) + rng.gauss(0, 0.7) if kind < 0.6 else rng.angle()
        x, y = die["centre"] + np.array([math.cos(heading), math.sin(heading)]) * size * rng.uniform(
            0.42, 0.9
        )
        return die["scene"], x, y, size * rng.scale(0.55, 2 if kind > 0.85 else 1.2)

    def _decoy(self, rng: Rng, index: int) -> Place:
        scene, x, y, size = self._decoys[index].tolist()
        return (
            int(scene),
            rng.gauss(x, size / 25),
            rng.gauss(y, size / 25),
            size * rng.gauss(1, 0.08),
        )

    def _empty_place(self, rng: Rng) -> Place:
        while True:
            scene = rng.randrange(len(self._scenes.pictures))
            anywhere = scene, rng.uniform(0, SIDE), rng.uniform(0, SIDE), rng.scale(18, 50)
            place = self._near_miss(rng) if rng.odds(0.85) else anywhere
            if _is_empty(self._scenes, place):
                return place

    def _nothing(self, rng: Rng, place: Place, harder: bool) -> dict[str, Array]:
        turn = rng.gauss(0, 0.3) if rng.odds(0.4) else rng.angle()
        picture, _ = self._crop(rng, place, turn)
        picture = faces.standardise(nuisances.on_decoy(rng, picture) if harder else picture)
        nothing = np.array(Kind.NOTHING, np.int64)
        return {"picture": picture, "kind": nothing, "value": nothing, "pose": NO_POSE, "pips": NO_PIPS}
