"""The probability that something which matches taught faces is a die lying with their value on top.

A match alone does not show that. It compares only the inside of the face, at any contrast, so every speck and
washer matches a one. The probability is a logistic regression on the match and on what the match ignores.
"""

import math
from statistics import median

import numpy as np

from calibration.faces import appearance
from calibration.templates import FaceMatch
from vision.reading import Array, Die, Doubt, Image

# Printed by `python -m lab.benchmarks.calibration_confidence`, in the order of `features`.
WEIGHTS = np.array([0.61, -2.63, -3.15, 1.92, -2.22, -3.57, -4.81])


def features(die: Die, patch: Image, match: FaceMatch) -> Array:
    """`die` is as the networks report it, and `patch` is its face."""
    seen, taught = appearance(patch), [template.appearance for template in match.voters]
    dismissed = die.doubt is Doubt.MAYBE_DIE
    return np.array(
        [
            1,
            math.log(1.01 - match.correlation),
            abs(math.log(seen.contrast / median(each.contrast for each in taught))),
            # An outline stronger than the templates' is only another floor, or a shadow.
            min(math.log(seen.outline / median(each.outline for each in taught)), 0),
            seen.roundness,
            dismissed,
            # The networks tell a one from a button far better than a numeral from print.
            dismissed * seen.roundness,
        ]
    )


def probability(die: Die, patch: Image, match: FaceMatch) -> float:
    return 1 / (1 + math.exp(-float(WEIGHTS @ features(die, patch, match))))
