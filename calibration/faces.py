"""Cuts a die's face out of a picture, and compares it with stored faces whatever its turn and slant."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from vision.reading import Array, Die, Image

PATCH_PX, DIE_PX = 48, 28  # the patch has room for a die that was found a little off its middle
RADIUS = 0.44  # die widths: this disc stays inside the face at any rotation
TURNS = 30
ALIGNED = 12  # the best candidates of the coarse match, which are then aligned exactly
ROUGHLY_ALIKE = 0.7
_MIDDLE = (PATCH_PX - 1) / 2


@dataclass(frozen=True)
class Similarity:
    index: int  # of the stored face
    correlation: float
    worst: float  # the largest difference over any pip-sized spot, as a share of the ink's contrast


@dataclass(frozen=True)
class Appearance:
    """What matching ignores in a patch. None of it depends on the face's turn."""

    contrast: float  # between ink and body, in grey levels
    outline: float  # how much the surroundings differ from the body, as a share of that contrast
    roundness: float  # 1 for a single spot or ring, near 0 for a face that changes as it turns


def cut_face(image: Image, die: Die) -> Image:
    """uint8 (PATCH_PX, PATCH_PX), in the mix of colours that best tells this die's ink from its body."""
    side = max(round(die.size * PATCH_PX / DIE_PX), 4)
    inside = float(np.clip(die.x, 0, image.shape[1] - 1)), float(np.clip(die.y, 0, image.shape[0] - 1))
    how = cv2.INTER_AREA if side > PATCH_PX else cv2.INTER_CUBIC
    patch = cv2.resize(
        cv2.getRectSubPix(image, (side, side), inside), (PATCH_PX, PATCH_PX), interpolation=how
    )
    face = patch[_FINE_CELLS].astype(float)
    mix = np.linalg.eigh(np.cov(face.T))[1][:, -1]
    mix *= np.copysign(1, mix @ (0.11, 0.59, 0.3))
    return np.asarray(np.clip(128 + (patch - face.mean(axis=0)) @ mix * 0.5, 0, 255), np.uint8)


def appearance(patch: Image) -> Appearance:
    # Rows are directions from the middle, and columns are pixels outwards.
    polar = cv2.warpPolar(
        _soft(patch, 0.9), (int(_MIDDLE), 36), (_MIDDLE, _MIDDLE), int(_MIDDLE), cv2.INTER_LINEAR
    )
    face, around = np.hsplit(polar, [int(RADIUS * DIE_PX)])
    contrast = float(np.ptp(face)) + 1
    body = np.median(face[:, -4:])
    outline = float(np.median(np.abs(around - body).max(axis=1)))
    return Appearance(
        contrast, (outline + 1) / contrast, float(face.mean(axis=0).var() / (face.var() + 1e-3))
    )


def _disc(step_px: float) -> Array:
    """Points (n, 2) about the middle of a face."""
    count = int(RADIUS * DIE_PX / step_px) + 1
    points = np.array(list(product(np.arange(-count, count) + 0.5, repeat=2))) * step_px
    return np.asarray(points[np.hypot(*points.T) <= RADIUS * DIE_PX], np.float32)


def _warp(turn: float = 0, zoom: float = 1, x: float = 0, y: float = 0) -> Array:
    cos, sin = zoom * np.cos(turn), zoom * np.sin(turn)
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]], np.float32)


_COARSE, _FINE = _disc(2), _disc(1)
_FINE_CELLS = tuple(np.rint(_FINE + _MIDDLE).astype(int).T[::-1])
_TURNED = np.array([_warp(turn=2 * np.pi * step / TURNS) for step in range(TURNS)])
_NUDGED = np.array(
    [_warp(0, *each) for each in product((0.87, 1, 1.15), (-3, -1.5, 0, 1.5, 3), (-3, -1.5, 0, 1.5, 3))]
)
# Averages the fine points over spots of a pip's size.
_SPOTS = np.exp(-((_COARSE[:, None] - _FINE) ** 2).sum(axis=2) / (2 * 1.5**2))
_SPOTS /= _SPOTS.sum(axis=1).max()


class FaceBank:
    """Stored faces, prepared for matching."""

    def __init__(self, patches: Sequence[Image]) -> None:
        self._count = len(patches)
        if not patches:
            return
        self._turned = np.vstack([_sampled(_soft(patch, 1.5), _TURNED, _COARSE) for patch in patches])
        faces, steps = zip(*(_prepare(_soft(patch, 0.9)) for patch in patches), strict=True)
        self._faces, self._steps = np.array(faces), np.array(steps)

    def nearest(self, patch: Image, skip: Sequence[int] = ()) -> list[Similarity]:
        """The stored faces most like `patch`, best first, leaving out those at the indexes `skip`."""
        if not self._count:
            return []
        rough = _sampled(_soft(patch, 1.5), _NUDGED, _COARSE) @ self._turned.T
        rough = rough.reshape(len(_NUDGED), self._count, TURNS).transpose(1, 0, 2).reshape(self._count, -1)
        best = rough.max(axis=1)
        best[list(skip)] = -2
        chosen = np.argsort(-best)[: min(ALIGNED, int((best > ROUGHLY_ALIKE).sum()))]
        if not len(chosen):
            return []
        nudge, turn = np.divmod(rough[chosen].argmax(axis=1), TURNS)
        seen = self._align(_soft(patch, 0.9), chosen, _NUDGED[nudge] @ _TURNED[turn].transpose(0, 2, 1))
        faces = self._faces[chosen]
        worst = np.abs((seen - faces) @ _SPOTS.T).max(axis=1) / (np.ptp(faces @ _SPOTS.T, axis=1) + 1e-9)
        found = map(Similarity, chosen.tolist(), (seen * faces).sum(axis=1).tolist(), worst.tolist())
        return sorted(found, key=lambda similarity: -similarity.correlation)

    def _align(self, patch: Image, chosen: Array, warps: Array) -> Array:
        """Lucas-Kanade alignment with each chosen face. Returns the patch as seen through each warp."""
        faces, steps = self._faces[chosen], self._steps[chosen]
        for _ in range(6):
            change = (steps @ (_sampled(patch, warps, _FINE) - faces)[..., None]).reshape(-1, 2, 3)
            warps = warps - warps[:, :, :2] @ change  # undoes a small change, to first order
        # Reject stretches that no camera causes, since they could turn one face into another.
        stretch = np.linalg.svd(warps[:, :2, :2], compute_uv=False)
        plausible = (stretch[:, 0] < 1.45) & (stretch[:, 1] > 0.68) & (stretch[:, 0] < 1.6 * stretch[:, 1])
        # Reject large shifts too: one column of a six would match a three.
        plausible &= np.hypot(*warps[:, :2, 2].T) < 0.16 * DIE_PX
        return np.asarray(_sampled(patch, warps, _FINE) * plausible[:, None])


def _soft(patch: Image, sigma_px: float) -> Image:
    return np.asarray(cv2.GaussianBlur(patch.astype(np.float32), (0, 0), sigma_px))


def _sampled(patch: Image, warps: Array, points: Array) -> Array:
    """The patch at `points` under each of the warps (k, 3, 3): rows of mean 0 and length 1."""
    x, y = (warps[:, axis, :2] @ points.T + (warps[:, axis, 2:] + _MIDDLE) for axis in (0, 1))
    rows = cv2.remap(patch, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    rows = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-3))


def _prepare(patch: Image) -> tuple[Array, Array]:
    """A stored face (n,), and the matrix (6, n) that turns a difference from it into a better warp."""
    face = patch[_FINE_CELLS] - patch[_FINE_CELLS].mean()
    length = np.linalg.norm(face) + 1e-3
    down, right = (slope[_FINE_CELLS] / length for slope in np.gradient(patch))
    places = np.column_stack([_FINE, np.ones(len(_FINE))])
    slopes = np.hstack([right[:, None] * places, down[:, None] * places])
    # Damped, since the rotation of a round face is undetermined.
    damping = np.diag([0.15, 0.15, 0.001] * 2)
    return face / length, np.linalg.solve(slopes.T @ slopes + damping, slopes.T).astype(np.float32)
