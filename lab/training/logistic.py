"""Logistic regression, which fits the reader's fusion, the ground plane and the confidence of taught dice."""

import numpy as np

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
