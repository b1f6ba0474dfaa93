"""The fitted logistic models that join the reader's evidence into probabilities."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from vision.errors import VisionError

Evidence = Mapping[str, float]  # features by name
Weights = Mapping[str, float]  # one for each feature, and a "constant"


def load_models(path: Path) -> dict[str, Weights]:
    """The models in a file that the training command wrote, by name."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise VisionError(f"The weights in {path} are missing or damaged. Install dicecam again.") from error


def weigh(weights: Weights, evidence: Evidence) -> float:
    """The log odds that a model gives."""
    return weights["constant"] + sum(weights[name] * float(value) for name, value in evidence.items())


def log_odds(probability: float) -> float:
    """Bounded, since float32 can't tell the surest probabilities apart."""
    return math.log((probability + 1e-5) / (max(1 - probability, 0) + 1e-5))


def probability(odds: float) -> float:
    """From log odds."""
    return 0.5 + 0.5 * math.tanh(odds / 2)
