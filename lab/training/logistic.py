"""Logistic regression, which fits the reader's fusion, the ground plane and the confidence of taught dice."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from vision.reader.fusion import Evidence, Weights
from vision.reader.network import sigmoid
from vision.reading import Array


def logistic_regression(features: Array, outcomes: Array, ridge: float = 0.1) -> Array:
    """By Newton's method. The ridge gives an answer even where the features separate the outcomes."""
    weights = np.zeros(features.shape[1])
    for _ in range(30):
        chances = sigmoid(features @ weights)
        curvature = (features.T * chances * (1 - chances)) @ features + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (outcomes - chances) - ridge * weights)
    return weights


def fit_model(examples: Sequence[tuple[Evidence, bool]]) -> Weights:
    """The weights that vision.reader.fusion.weigh takes."""
    features = np.array([(1, *evidence.values()) for evidence, _ in examples], float)
    weights = logistic_regression(features, np.array([outcome for _, outcome in examples]))
    return dict(zip(("constant", *examples[0][0]), weights.round(3).tolist(), strict=True))


def save_models(models: Mapping[str, Weights], path: Path) -> None:
    path.write_text(json.dumps(models, indent=1) + "\n")
