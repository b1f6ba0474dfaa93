"""Joins the opinions of the finder, the face reader and the pip check into probabilities."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from vision.errors import VisionError


@dataclass(frozen=True)
class Fusion:
    """The coefficients of two logistic models. Training fits them, and they ship with the networks."""

    is_die: tuple[float, ...]  # for Candidate.die_features
    is_right: tuple[float, ...]  # for Candidate.face_features, given that it is a die

    @classmethod
    def load(cls, path: Path) -> "Fusion":
        try:
            return cls(**{name: tuple(weights) for name, weights in json.loads(path.read_bytes()).items()})
        except (OSError, ValueError) as error:
            raise VisionError(
                f"The weights in {path} are missing or damaged. Install dicecam again."
            ) from error

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)) + "\n")


def log_odds(probability: float) -> float:
    """Bounded, since float32 can't tell the surest probabilities apart."""
    return math.log((probability + 1e-5) / (max(1 - probability, 0) + 1e-5))
