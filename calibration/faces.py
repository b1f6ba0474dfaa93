"""Compares the ink of a face with that of stored faces, whatever its place, size, turn and slant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from calibration.fitted import fitted
from calibration.patches import DIE_PX, FACE, PATCH_PX, cut_face, find_ink
from vision.reader.fusion import Evidence, weigh
from vision.reading import Array, Die, Image

# Ink is compared after it is moved to the middle of the patch and scaled to this spread (its RMS radius).
SPREAD_PX = 6.5
LEAST_SPREAD_PX = 4.5  # A single pip is enlarged no more than ink of this spread.
DISC_PX = 14  # This is the radius of the disc that is compared.
LEAST_INK = 0.2  # A patch whose strongest ink is fainter than this shows no face.
TURNS = 30
# The coarse match tries every turn. At most so many faces, of at least this correlation, are then aligned.
MOST_ALIGNED, ROUGHLY_ALIKE = 12, 0.7
_MIDDLE = (PATCH_PX - 1) / 2


def _disc(step_px: float) -> Array:
    """Points (n, 2) about the middle of a face."""
    count = int(DISC_PX / step_px) + 1
    points = np.array(list(product(np.arange(-count, count) + 0.5, repeat=2))) * step_px
    return np.asarray(points[np.hypot(*points.T) <= DISC_PX], np.float32)


def _warp(turn: float = 0, x: float = 0, y: float = 0) -> Array:
    cos, sin = np.cos(turn), np.sin(turn)
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]], np.float32)


_COARSE, _FINE = _disc(2), _disc(1)
_FINE_CELLS = tuple(np.rint(_FINE + _MIDDLE).astype(int).T[::-1])
_TURNED = np.array([_warp(turn=2 * np.pi * step / TURNS) for step in range(TURNS)])
_SHIFTED = np.array([_warp(0, x, y) for x, y in product((-1.2, 0, 1.2), repeat=2)])
# This matrix averages the fine points over spots of a pip's size.
_SPOTS = np.exp(-((_FINE[:, None] - _COARSE) ** 2).sum(axis=2) / (2 * 1.5**2))
_SPOTS /= _SPOTS.sum(axis=0).max()


@dataclass(frozen=True, eq=False)
class Face:
    """A patch, and all that is worked out from it. Only the patch is ever stored."""

    patch: Image = field(repr=False)

    @classmethod
    def of(cls, image: Image, die: Die) -> "Face":
        return cls(cut_face(image, die))

    @cached_property
    def ink(self) -> Image:
        return find_ink(self.patch)

    @cached_property
    def middle_px(self) -> tuple[float, float]:
        """The (x, y) of the ink's centre, from the patch's."""
        moments = self._moments
        return moments["m10"] / moments["m00"] - _MIDDLE, moments["m01"] / moments["m00"] - _MIDDLE

    @cached_property
    def spread_px(self) -> float:
        moments = self._moments
        return max(math.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"]), LEAST_SPREAD_PX)

    @cached_property
    def centred(self) -> Image:
        """The ink in its standard place and size, slightly blurred."""
        zoom = SPREAD_PX / self.spread_px
        x, y = (_MIDDLE - zoom * (_MIDDLE + offset) for offset in self.middle_px)
        return _blurred(cv2.warpAffine(self.ink, np.array([[zoom, 0, x], [0, zoom, y]]), self.ink.shape), 0.8)

    @cached_property
    def turned(self) -> Array:
        """Coarse samples of the ink, a row for each turn."""
        return _sampled(_blurred(self.centred, 1.2), _TURNED, _COARSE)

    @cached_property
    def alignment(self) -> tuple[Array, Array]:
        """Fine samples of the ink (n,), and the matrix (6, n) that turns a difference into a better warp."""
        face = self.centred[_FINE_CELLS] - self.centred[_FINE_CELLS].mean()
        length = np.linalg.norm(face) + 1e-3
        down, right = (slope[_FINE_CELLS] / length for slope in np.gradient(self.centred))
        places = np.column_stack([_FINE, np.ones(len(_FINE))])
        slopes = np.hstack([right[:, None] * places, down[:, None] * places])
        # The step is damped, since the turn of a round face is undetermined.
        damping = np.diag([0.15, 0.15, 0.001] * 2)
        return face / length, np.linalg.solve(slopes.T @ slopes + damping, slopes.T).astype(np.float32)

    @cached_property
    def contrast(self) -> float:
        """The difference between ink and body, in grey levels."""
        return float(np.ptp(_blurred(self.patch, 0.9)[FACE])) + 1

    @cached_property
    def outline(self) -> float:
        """How much the surroundings differ from the body, as a share of the contrast."""
        # Rows are directions from the middle, and columns are pixels outwards.
        reach = int(_MIDDLE)
        polar = cv2.warpPolar(_blurred(self.patch, 0.9), (reach, 36), (_MIDDLE,) * 2, reach, cv2.INTER_LINEAR)
        face, around = np.hsplit(polar, [int(0.44 * DIE_PX)])
        return float(np.median(np.abs(around - np.median(face[:, -4:])).max(axis=1)) + 1) / self.contrast

    @cached_property
    def roundness(self) -> float:
        """1 for a single spot or ring, and less for a face that changes as it turns."""
        return float((self.turned.mean(axis=0) ** 2).sum())

    @cached_property
    def detail(self) -> float:
        """The length of the ink's edges, in die widths: about 0.6 for one pip, and 3 for a thin logo."""
        return float(np.hypot(*np.gradient(self.ink)).sum() / self.ink.max() / DIE_PX)

    @cached_property
    def _moments(self) -> dict[str, float]:
        # Squaring leaves out faint ink, which is the network's doubt about a gleam or a pip on the side.
        return dict(cv2.moments(self.ink**2 + 1e-9))


@dataclass(frozen=True, eq=False)
class Similarity:
    index: int  # This says which stored face it is.
    correlation: float
    evidence: Evidence

    @cached_property
    def log_odds(self) -> float:
        """That the two are the same face."""
        return weigh(fitted()["same_face"], self.evidence)


class FaceBank:
    """Stored faces, prepared for matching."""

    def __init__(self, faces: Sequence[Face]) -> None:
        self._faces = faces
        self._turned = np.array([face.turned for face in faces]).reshape(-1, len(_COARSE))
        self._samples, self._steps = (np.array([face.alignment[part] for face in faces]) for part in (0, 1))

    def nearest(self, face: Face, skip: Sequence[int] = ()) -> list[Similarity]:
        """The stored faces most like `face`, best first, leaving out those at the indexes `skip`."""
        if not self._faces or face.ink.max() < LEAST_INK:
            return []
        rough = self._turned @ _sampled(_blurred(face.centred, 1.2), _SHIFTED, _COARSE).T
        rough = rough.reshape(len(self._faces), -1)
        best = rough.max(axis=1)
        best[list(skip)] = -1
        chosen = np.argsort(-best)[: min(MOST_ALIGNED, int((best > ROUGHLY_ALIKE).sum()))]
        if not len(chosen):
            return []
        turn, shift = np.divmod(rough[chosen].argmax(axis=1), len(_SHIFTED))
        warps = _SHIFTED[shift] @ _TURNED[turn].transpose(0, 2, 1)
        return sorted(self._aligned(face, chosen, warps), key=lambda similarity: -similarity.correlation)

    def _aligned(self, face: Face, chosen: Array, warps: Array) -> list[Similarity]:
        """Refine each of the `warps` by Lucas-Kanade alignment, and measure the difference that is left."""
        stored, steps = self._samples[chosen], self._steps[chosen]
        for _ in range(5):
            change = (steps @ (_sampled(face.centred, warps, _FINE) - stored)[..., None]).reshape(-1, 2, 3)
            warps = warps - warps[:, :, :2] @ change  # To first order, this undoes a small change.
        seen = _sampled(face.centred, warps, _FINE)
        correlations = (seen * stored).sum(axis=1)
        # One pip or stroke too many hardly lowers the correlation, so the worst spot counts by itself.
        worst = np.abs((seen - stored) @ _SPOTS).max(axis=1) / (np.ptp(stored @ _SPOTS, axis=1) + 1e-9)
        # A stretch or a zoom that no camera causes could turn one face into another.
        longer, shorter = np.log(np.linalg.svd(warps[:, :2, :2], compute_uv=False) + 1e-3).T
        zoom = (longer + shorter) / 2 + np.log([face.spread_px / self._faces[i].spread_px for i in chosen])
        evidence = {
            "difference": np.log(1.01 - correlations),
            "worst_spot": worst,
            "stretch": (longer - shorter) ** 2,
            "zoom": zoom**2,
        }
        return [
            Similarity(index, correlations[row], {name: values[row] for name, values in evidence.items()})
            for row, index in enumerate(chosen.tolist())
        ]


def _blurred(picture: Image, sigma_px: float) -> Image:
    return np.asarray(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), sigma_px))


def _sampled(picture: Image, warps: Array, points: Array) -> Array:
    """The picture at `points` under each of the warps (k, 3, 3): rows of mean 0 and length 1."""
    x, y = (warps[:, axis, :2] @ points.T + (warps[:, axis, 2:] + _MIDDLE) for axis in (0, 1))
    rows = cv2.remap(picture, x, y, cv2.INTER_LINEAR)
    rows = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-3))
