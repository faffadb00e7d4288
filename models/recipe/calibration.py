"""Joins two networks' logits into one chance, and chooses where each alarm is raised."""

import torch
import torch.nn.functional as F
from torch import Tensor

from .sources import UNKNOWN

# By the grade alone. Edema and the flags refer more.
SENSITIVITY = 0.9
# For each flag, the share of healthy eyes that may raise it, and the least chance that does.
FLAGS = {
    # Retraining starts from this, and can only lower it.
    "glaucoma": (0.06, 0.5),
    "amd": (0.03, 0.05),
    "myopia": (0.01, 0.4),
    "other_abnormality": (0.05, 0.1),
    **dict.fromkeys(("vein_occlusion", "retinal_detachment", "macular_disease", "cloudy_view"), (0.005, 0.5)),
}
# For straying from the plain mean of the two, which a rare disease has too few photos to improve on.
PENALTY = 10


def mixing(logits: Tensor, truth: Tensor) -> Tensor:
    """A weight for the grading network's logit and one for the encoder's, and then a bias."""
    known = truth != UNKNOWN
    plain = torch.tensor([0.5, 0.5])
    fitted = F.pad(plain, (0, 1)).requires_grad_()
    optimiser = torch.optim.LBFGS([fitted], max_iter=100, line_search_fn="strong_wolfe")

    def cost() -> Tensor:
        optimiser.zero_grad()
        loss = F.binary_cross_entropy_with_logits(
            logits[known] @ fitted[:2] + fitted[2], truth[known], reduction="sum"
        )
        loss = loss + PENALTY * (fitted[:2] - plain).square().sum() + fitted[2].square() / 2
        torch.autograd.backward(loss)
        return loss

    optimiser.step(cost)  # type: ignore[no-untyped-call]
    return fitted.detach()


def referral_threshold(ill_by_camera: list[Tensor]) -> float:
    """The highest that keeps the sensitivity on every camera, from the chances of its referable eyes."""
    return min(0.5, *(float(ill.quantile(1 - SENSITIVITY, interpolation="lower")) for ill in ill_by_camera))


def flag_threshold(flag: str, healthy: Tensor) -> float:
    share, least = FLAGS[flag]
    return min(0.95, max(least, float(healthy.quantile(1 - share))))
