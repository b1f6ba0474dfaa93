"""What each network is punished for. Each gives its loss on every sample's verdict, and the total."""

from torch import Tensor
from torch.nn import functional

from lab.training import labels
from lab.training.face_samples import FaceBatch
from lab.training.finder_samples import FinderBatch
from vision.reader import faces
from vision.reader.faces import Kind
from vision.reader.pose import SLANT_ERROR_RANGE, USUAL_SLANT_ERROR


def _quality_focal_loss(logits: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy that attends to the cells that are still wrong."""
    error = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    return error * (logits.sigmoid() - target).square()


def finder_loss(output: Tensor, batch: FinderBatch) -> tuple[Tensor, Tensor]:
    scores = (_quality_focal_loss(output[:, 0], batch.target) * batch.counted).sum((1, 2)) / 3
    place = (output[:, 1:] - batch.place).abs().sum(1) * batch.target * (batch.target > 0.25)
    return scores, (scores + place.sum((1, 2)) / 30).mean()


def _pose_losses(dice: Tensor, batch: FaceBatch) -> tuple[Tensor, Tensor]:
    """The slant's is the negative log likelihood of a Laplace distribution whose width the network gives."""
    miss = ((dice[:, faces.SLANT] / faces.SLANT_GAIN - batch.slant).square().sum(1) + 1e-6).sqrt()
    width = dice[:, faces.SLANT_ERROR].clamp(*SLANT_ERROR_RANGE)
    stacked = functional.binary_cross_entropy_with_logits(
        dice[:, faces.STACKED], batch.dice[:, labels.STACKED], reduction="none"
    )
    return miss / (USUAL_SLANT_ERROR * width.exp()) + width, stacked


def pose_loss(output: Tensor, batch: FaceBatch) -> tuple[Tensor, Tensor]:
    """A face that is partly hidden is asked about however it lies, so it does not count."""
    counted = batch.counted & (batch.kind != Kind.HIDDEN)
    slant, stacked = _pose_losses(output, batch)
    size = (output[:, faces.PLACE] - batch.place)[:, 2].abs()
    return stacked * counted, ((slant + 2 * stacked + 0.5 * size) * counted).mean()


def face_loss(output: Tensor, batch: FaceBatch) -> tuple[Tensor, Tensor]:
    count, truth = len(batch.dice), batch.dice
    dice, legible, has_pips = output[:count], batch.counted[:count], batch.kind[:count] == Kind.PIPS
    kind = functional.cross_entropy(output[:, faces.KINDS], batch.kind, reduction="none") * batch.counted
    # Illegible dice count here too: they teach it not to be sure of a value that it can't see.
    value = functional.cross_entropy(
        dice[:, faces.VALUES], truth[:, labels.VALUE].long() - 1, reduction="none", ignore_index=-1
    )
    verdicts = kind + functional.pad(value * (0.1 + 0.9 * has_pips), (0, len(kind) - count))

    place = (dice[:, faces.PLACE] - batch.place).abs().sum(1)
    slant, stacked = _pose_losses(dice, batch)
    pips = _quality_focal_loss(dice[:, faces.PIP_MAP], batch.pip_map).sum(1) * has_pips
    details = (0.08 * place + 0.16 * slant + 0.5 * stacked + 0.12 * pips) * legible
    return verdicts, (verdicts.sum() + details.sum()) / len(verdicts)
