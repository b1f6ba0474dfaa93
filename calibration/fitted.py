"""The two logistic models of teaching, which the training command fits."""

from functools import cache

from calibration.patches import WEIGHTS
from vision.reader.fusion import Weights, load_models

PATH = WEIGHTS / "teaching.json"


@cache
def fitted() -> dict[str, Weights]:
    """The model same_face weighs `Similarity.evidence`, and is_die weighs `taught.die_evidence`."""
    return load_models(PATH)
