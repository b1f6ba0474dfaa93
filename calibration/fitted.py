"""The fitted numbers of teaching. `lab.training.fit_teaching` writes them."""

from functools import cache

from pydantic import BaseModel

from calibration.patches import WEIGHTS

PATH = WEIGHTS / "teaching.json"


class Fitted(BaseModel, frozen=True):
    """The coefficients of two logistic models."""

    same_face: tuple[float, ...]  # These weigh `Similarity.features`.
    is_die: tuple[float, ...]  # These weigh `taught.die_features`.


@cache
def fitted() -> Fitted:
    return Fitted.model_validate_json(PATH.read_bytes())
